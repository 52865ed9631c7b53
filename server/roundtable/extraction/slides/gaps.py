"""What a slide can hold that its text does not give, and how each is told."""

from enum import Enum


class Gap(Enum):
    """Each value is a warning, with a place for the slides that it is about."""

    HIDDEN = "Hidden in the presentation, but read: {}."
    PICTURE = "Pictures, recordings and embedded files are not read, on {}."
    COMMENT = "Comments are not read, on {}."
    EQUATION = "Equations are not read, on {}."
    SYMBOL = "Signs in a symbol font could not be read and stand as �, on {}."
    CHART = "A chart lacks stored values for some or all of its series, on {}."
    ARROWS = "Arrows, and lines that join boxes, are not read, on {}."
    CROSSED = "A line or a cross is drawn over text and may strike it out, on {}."
    LOOSE_FIGURES = "Figures stand in separate boxes and may be read beside the wrong label, on {}."

    @property
    def affects_quotes(self) -> bool:
        return self not in (Gap.PICTURE, Gap.COMMENT)
