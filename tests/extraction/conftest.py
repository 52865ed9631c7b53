import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.reading import Unreadable


@pytest.fixture
def refusal():
    """Why a file is refused. It is read in this process, which spares each case a start-up."""

    def read(extension, data):
        with pytest.raises(Unreadable) as caught:
            extract(extension, data)
        return f"{caught.value.code}: {caught.value}"

    return read
