"""A small 10-K of a company that does not exist, as text for `document_of`."""

from pdflake.core.settings import parse_settings
from pdflake.engine.facts.filings.reading import describe_filing
from support.statements import document_of

COVER = [
    "UNITED STATES SECURITIES AND EXCHANGE COMMISSION Washington, D.C. 20549",
    "FORM 10-K",
    "ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934",
    "For the fiscal year ended December 31, 2024",
    "Commission file number 001-12345 Harbour Freight Lines, Inc.",
    "(Exact name of registrant as specified in its charter)",
    "Title of each class|Trading Symbol(s)|Name of each exchange\n---\nClass A Common Stock|HFLX|NYSE",
]
UNIT = "(In millions of dollars, except per share amounts)"
YEARS = "|Year ended December 31, 2024|Year ended December 31, 2023\n---\n"
DATES = "|December 31, 2024|December 31, 2023\n---\n"
INCOME = """Net sales|$ 9,400|$ 8,700
Cost of sales|6,100|5,800
Gross profit|3,300|2,900
Selling, general and administrative|1,750|1,640
Operating income|1,550|1,260
Interest expense|(130)|(145)
Income before income taxes|1,420|1,115
Provision for income taxes|(310)|(240)
Net income|1,110|875
Less: net income attributable to noncontrolling interests|45|30
Net income attributable to Harbour|$ 1,065|$ 845
Earnings per share:||
  Basic|$ 4.26|$ 3.38
  Diluted|$ 4.21|$ 3.33
Weighted-average shares outstanding:||
  Basic|250|250
  Diluted|253|254"""
BALANCE = """Cash and cash equivalents|$ 1,240|$ 910
Accounts receivable, net|1,380|1,270
Total current assets|2,620|2,180
Property and equipment, net|7,150|6,830
Total assets|$ 9,770|$ 9,010
Accounts payable|$ 1,120|$ 1,040
Accrued expenses|560|515
Total current liabilities|1,680|1,555
Long-term debt|2,900|3,150
Total liabilities|4,580|4,705
Common stock|1,500|1,470
Retained earnings|3,420|2,600
Total stockholders' equity|4,920|4,070
Noncontrolling interests|270|235
Total equity|5,190|4,305
Total liabilities and equity|$ 9,770|$ 9,010"""
CASH_FLOW = """Net income|$ 1,110|$ 875
Depreciation and amortization|640|605
Changes in working capital|(55)|(80)
Net cash provided by operating activities|1,695|1,400
Purchases of property and equipment|(960)|(820)
Proceeds from sales of equipment|70|35
Net cash used in investing activities|(890)|(785)
Repayments of debt|(250)|(200)
Dividends paid|(245)|(230)
Net cash used in financing activities|(495)|(430)
Effect of exchange rates on cash|20|(15)
Net increase in cash and cash equivalents|330|170
Cash and cash equivalents at beginning of year|910|740
Cash and cash equivalents at end of year|$ 1,240|$ 910"""
SUMMARY = """Net sales|$ 9,400|$ 8,700
Operating income|1,550|1,260
Income before income taxes|1,420|1,115
Net income attributable to Harbour|1,065|845
Net cash provided by operating activities|1,695|1,400"""


def ten_k(income=INCOME, balance=BALANCE, cash_flow=CASH_FLOW, summary=SUMMARY):
    """Its pages: the cover, a summary, and the three statements."""
    return [
        COVER,
        ["Selected Financial Data", UNIT, YEARS + summary],
        ["CONSOLIDATED STATEMENTS OF INCOME", UNIT, YEARS + income],
        ["CONSOLIDATED BALANCE SHEETS", UNIT, DATES + balance],
        ["CONSOLIDATED STATEMENTS OF CASH FLOWS", UNIT, YEARS + cash_flow],
    ]


def filing_of(*pages, concepts=None):
    document = document_of(*pages)
    for number, table in enumerate(document.tables):
        table.table_id = f"t{number}"
    describe_filing(document, parse_settings({"concepts": concepts or {}}).concepts)
    return document


def latest(document, scope="consolidated"):
    """Each concept's amount in the latest period, on the scale at which it is printed."""
    own = [figure for figure in document.financials if figure.scope == scope]
    end = max(figure.period_end for figure in own)
    return {figure.concept: float(figure.amount / figure.scale) for figure in own if figure.period_end == end}


def kinds(document):
    return [(table.page_start, table.statement, table.scope) for table in document.tables if table.statement]
