"""Choosing how a file is read, in a browser."""

from tests.app.test_own import said, send

ROWS = "".join(f"2024-0{i % 6 + 1}-01,{i},{'yes' if i % 6 > 2 else 'no'}\n" for i in range(24))


def test_the_header_row_can_be_chosen_and_dates_are_cut_in_order(app):
    send(app.open("view=grow"), f"p,q,r\nsown,light,grew\n{ROWS}")
    assert "25 rows" in said(app)
    assert "Skipped all above line 2" in said(app.choose("own-header_row", 2))
    assert "26 rows" in said(app.choose("own-header", False))
    assert "24 rows" in said(app.choose("own-header_row", 2))
    app.press("Use this table").press("Finish")
    assert "2024-04-01 or later" in app.page.locator("body").inner_text()
