async def test_a_question_in_plain_words_finds_its_definition(code):
    found = await code.explore("where does a ship get a free berth?", repo="harbor", path="harbor")
    first = found[0]
    assert (first.path, first.line, first.end_line, first.symbol.qualname) == ("harbor/pool.py", 12, 16, "Pool.acquire")
    assert first.reason.startswith("text has ship, free, berths")


async def test_a_frame_from_another_machine_finds_its_file_in_any_repository(code):
    found = await code.explore("#0 0x00005555 in wrap (index=3) at /build/native/ring.c:6")
    assert (found[0].repo, found[0].path, found[0].symbol.name, found[0].text_line) == (
        "harbor",
        "native/ring.c",
        "wrap",
        6,
    )
