from roundtable.calls import File, Image
from roundtable.council.sight import MAX_BYTES, MAX_PICTURES, Sight


def scan(name, pages, size=1):
    pictures = {f"page {n}": Image("image/png", bytes(size), 1_000) for n in range(1, pages + 1)}
    return File(name, name, "", pictures=pictures)


def test_the_newest_files_pictures_come_first_and_are_sent_in_the_files_order():
    old, photo, new = scan("old", 5), File("a", "a", "", Image("", b"", 300)), scan("new", 3)

    sight = Sight([old, photo, new], 10_000, a_seat_sees=True)

    assert [sight.numbers(each) for each in (old, photo, new)] == [
        {"page 1": 1},
        {"": 2},
        {"page 1": 3, "page 2": 4, "page 3": 5},
    ]
    assert (sight.shown_pictures, sight.wanted_pictures, sight.tokens(new)) == (4, 8, 3_000)


def test_pictures_are_limited_in_number_and_in_bytes():
    many = Sight([scan("a", 15), scan("b", 15)], 10**6, a_seat_sees=True)
    heavy = Sight([scan("a", 5, MAX_BYTES // 3)], 10**6, a_seat_sees=True)

    assert (len(many.images), len(heavy.images)) == (MAX_PICTURES, 3)


def test_pictures_take_no_room_when_no_seat_sees():
    sight = Sight([file := scan("a", 3)], 10**6, a_seat_sees=False)

    assert (sight.has_any, sight.tokens(file), sight.wanted_pictures) == (True, 0, 0)
