"""Chooses the images that go to the seats that can see."""

from collections.abc import Sequence

from roundtable.calls import File, Image

MAX_IMAGES = 10
"""Of files that are images."""
MAX_PICTURES = 20
"""Of documents' pages."""
PICTURES_SHARE = 0.4
"""Of the window."""
MAX_BYTES = 15_000_000
"""Of both together. As base64, that fits the requests that providers accept."""


class Sight:
    """The newest files come first when there is not room for all."""

    def __init__(self, files: Sequence[File], window: int, *, a_seat_sees: bool) -> None:
        by_age = sorted(files, key=lambda file: file.last_attached)
        images = [file for file in by_age if file.image][-MAX_IMAGES:]
        self.files = [file for file in files if not file.image or file in images]
        self.left_out_images = len(self.files) < len(files)
        pictures = [(file.id, *each) for file in reversed(by_age) for each in file.pictures.items()]
        self.has_any = bool(images or pictures)
        self.wanted_pictures = len(pictures) * a_seat_sees
        tokens = window * PICTURES_SHARE
        size = MAX_BYTES - sum(len(file.image.data) for file in images if file.image)
        chosen = set()
        for file_id, locator, picture in pictures[: min(self.wanted_pictures, MAX_PICTURES)]:
            tokens, size = tokens - picture.tokens, size - len(picture.data)
            if min(tokens, size) >= 0:
                chosen.add((file_id, locator))
        self.shown_pictures = len(chosen)

        self.images: list[Image] = []
        """In the order in which they are sent."""
        self._numbers: dict[str, dict[str, int]] = {file.id: {} for file in self.files}
        for file in self.files:
            for locator, image in ({"": file.image} if file.image else file.pictures).items():
                if file.image or (file.id, locator) in chosen:
                    self.images.append(image)
                    self._numbers[file.id][locator] = len(self.images)

    def numbers(self, file: File) -> dict[str, int]:
        """The places of its images among all, from 1, by locator. An image file's is empty."""
        return self._numbers[file.id]

    def tokens(self, file: File) -> int:
        return sum(self.images[number - 1].tokens for number in self.numbers(file).values())
