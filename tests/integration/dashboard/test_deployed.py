"""Reviewing where a team would: behind a proxy, in S3 and on into PostgreSQL; a scan, and a company's filing."""

import contextlib
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pymupdf
from playwright.sync_api import expect
from support import filings, scans
from support.browser import PATIENCE_SECONDS, confirmed, correct, dashboard, open_document
from support.lakes import cli, ingest, require, rows
from support.pdfs import draw_grid
from support.services import bucket, postgres, postgres_port, s3_port  # noqa: F401

from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake
from pdflake.warehouse.databases import transaction
from pdflake.warehouse.ddl import SqlTable


@contextlib.contextmanager
def proxy(target, prefix="/team/pdflake/"):
    """Serves `target` under a path, on another port and with its Host rewritten, as nginx does by default."""

    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            answer = client.request(
                self.command, target + self.path.removeprefix(prefix), headers=headers, content=body
            )
            self.send_response_only(answer.status_code)
            for header in answer.headers.items():
                self.send_header(*header)
            self.end_headers()
            return self.wfile.write(answer.content)

        def do_POST(self):
            self.do_GET()

    client = httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS)
    with client, ThreadingHTTPServer(("127.0.0.1", 0), Forward) as server:
        server.daemon_threads = False  # so that it waits for the requests that are under way
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            server.shutdown()


def test_corrections_made_through_a_proxy_in_s3_reach_postgresql(page, lake, bucket, postgres):  # noqa: F811
    folder, lake = lake, f"s3://{bucket}/lake"
    for path in [*folder.rglob("*.parquet"), *folder.glob("_pdflake/*.json")]:
        Lake(lake).put_file(path.relative_to(folder).as_posix(), path.read_bytes())
    assert cli("load", "--direct", "--to", postgres.url, "--lake", lake)[0] == 0
    with dashboard(lake) as target, proxy(target) as url:
        open_document(page, url, lake, "<i>sums.pdf")
        correct(page, "30", "80")
        page.keyboard.press("Alt+Shift+D")
        confirmed(page, "deleted rows")
        page.get_by_role("button", name="Accept page").click()
        confirmed(page, "You accepted page 1")
    assert cli("load", "--direct", "--to", postgres.url, "--lake", lake)[0] == 0
    own = "JOIN documents USING (doc_id) WHERE file_name = '<i>sums.pdf'"
    assert postgres.sql(f"SELECT row_label, value::INT FROM facts {own} ORDER BY 2") == [
        ("Grain", 10),
        ("Coal", 80),
    ]
    assert postgres.sql(f"SELECT status, confidence, n_rows FROM tables {own}") == [("ok", 1, 3)]
    kinds = postgres.sql("SELECT kind FROM corrections ORDER BY corrected_at")
    assert kinds == [("cell",), ("delete_rows",), ("accept_table",)]


def test_a_table_that_was_missed_on_a_scan_is_boxed(page, tmp_path):
    require("tesseract")
    printed = scans.new_page(420, 200)
    scans.write(printed, [scans.ENGLISH[0], "Grain exports", "Coal exports", scans.ENGLISH[1]])
    scans.write(printed, ["rose", "fell"], left=118, top=58)
    scans.saved(scans.scanned(printed), tmp_path / "in" / "scan.pdf")
    ingest(tmp_path / "in", lake := tmp_path / "lake")
    [before] = rows(lake, "pages", "text, method")
    assert (rows(lake, "tables"), before["method"].startswith("ocr")) == ([], True)
    with dashboard(lake) as url:
        open_document(page, url, lake, "scan.pdf")
        page.get_by_role("button", name="Box a table").click()
        paper = page.locator(".sheet .paper").bounding_box()
        for step, (x, y) in ((page.mouse.down, (14, 45)), (page.mouse.up, (170, 81))):
            page.mouse.move(paper["x"] + x * paper["width"] / 420, paper["y"] + y * paper["height"] / 200)
            step()
        expect(page.get_by_role("progressbar", name="Reading the box")).to_be_attached()
        confirmed(page, "boxed a table")
        expect(page.locator("table.grid td")).to_have_text(["Grain exports", "rose", "Coal exports", "fell"])
    assert sorted(rows(lake, "pages")[0]["text"].split()) == sorted(before["text"].split())
    assert (rows(lake, "documents")[0]["status"], rows(lake, "tables")[0]["confidence"] < 1) == ("review", True)


def filing_pdf(path):
    document = pymupdf.open()
    for lines in filings.ten_k(income=filings.INCOME.replace("$ 9,400", "$ 9,900")):
        page = document.new_page(width=700)
        for at, text in enumerate(lines):
            if "|" in text:
                draw_grid(page, [row.split("|") for row in text.split("\n") if row != "---"], 90 + 24 * at, 20, 220)
            else:
                page.insert_text((20, 90 + 24 * at), text, fontsize=10)
    path.parent.mkdir()
    document.save(path)


def test_a_figure_leads_to_its_cell_where_it_is_accepted_and_numbers_are_graded(page, tmp_path):
    filing_pdf(tmp_path / "in" / "10-K.pdf")
    ingest(tmp_path / "in", lake := tmp_path / "lake")
    with dashboard(lake) as url:
        page.goto(f"{url}?view=queue")
        page.get_by_text("Statements only").click()
        expect(page.get_by_role("row", name="10-K.pdf")).to_contain_text("The income statement is in doubt")

        page.locator("nav").get_by_text("Financials").click()
        page.get_by_role("link", name="Harbour Freight Lines").click()
        page.locator(".figure.is-flagged", has_text="9,900").click()
        expect(page.locator("td.pointed")).to_have_text("$ 9,900")
        expect(page.locator(".number-line")).to_contain_text("9,900,000,000 USD for 12 months to 2024-12-31")
        page.keyboard.press("v")
        confirmed(page, "accepted a number")
        expect(page.locator(".number-line")).to_contain_text("confirmed by a person")

        page.locator("nav").get_by_text("Grade").click()
        page.get_by_role("link", name="Grade numbers").click()
        for key, graded in (("y", "1 number graded"), ("x", "2 numbers graded")):
            expect(page.locator("td.pointed")).to_be_visible()
            page.keyboard.type(f"{key}j")
            expect(page.get_by_text(graded)).to_be_visible()
    revenue = {"amount": Decimal(9_900_000_000), "confidence": 1, "flagged": False}
    assert revenue in rows(lake, "financials", "amount, confidence, flagged")
    grades = rows(lake, "grades", 'table_id, "row", col, base_confidence AS confidence')
    facts = rows(lake, "facts", 'table_id, "row", col, confidence')
    assert [grade in facts for grade in grades] == [True, True]


def test_a_warehouse_that_had_one_grade_for_each_table_takes_those_of_its_numbers(postgres):  # noqa: F811
    postgres.sql("CREATE TABLE grades (doc_id TEXT, table_id TEXT, PRIMARY KEY (doc_id, table_id))")
    with transaction(postgres.url) as db:
        table = SqlTable(db, "public", "grades")
        table.start_afresh({"doc_id": "TEXT", "table_id": "TEXT"}, table.shape_of(SCHEMAS["grades"]))
    postgres.sql("INSERT INTO grades (doc_id, table_id, col) VALUES ('d', 't', 1), ('d', 't', 2)")
    assert postgres.sql("SELECT count(*) FROM grades") == [(2,)]
