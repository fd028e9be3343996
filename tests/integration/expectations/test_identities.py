from support.batches import faults_by_name
from support.filings import BALANCE, CASH_FLOW, SUMMARY, filing_of, ten_k

from pdflake.expectations.identities import ANSWERS_FOR

FAULTS = {
    "balance_sheet_balances": ({"balance": BALANCE.replace("4,580", "4,080")}, 4, "by 500,000,000.00"),
    "cash_rolls_forward": ({"cash_flow": CASH_FLOW.replace("(890)", "(390)")}, 5, "to 2024-12-31"),
    "net_income_agrees": ({"cash_flow": CASH_FLOW.replace("1,110", "1,170")}, 3, "another statement"),
    "summary_agrees": ({"summary": SUMMARY.replace("9,400", "9,100")}, 3, "'Net sales'"),
}


def test_each_identity_warns_of_its_own_fault_and_of_no_other():
    documents = {name: filing_of(*ten_k(**damage)) for name, (damage, _, _) in FAULTS.items()}
    documents["sound"] = filing_of(*ten_k())
    for number, document in enumerate(documents.values()):
        document.doc_id = str(number) * 64
    found = {
        name: [fault for fault in faults if fault["check"] in ANSWERS_FOR]
        for name, faults in faults_by_name(documents).items()
    }
    assert found.pop("sound") == []
    assert found.keys() == ANSWERS_FOR.keys()
    for name, (_, page, words) in FAULTS.items():
        [fault] = found[name]
        assert (fault["check"], fault["severity"], fault["page"]) == (name, "warning", page)
        assert words in fault["message"]
