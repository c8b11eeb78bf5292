"""No name, version, note or reply becomes a formula when a CSV is opened in a spreadsheet."""
import math

from replies import fixed

QUICK = ["--pairs=1", "--sizes=8", "--timeout=600000"]


def test_no_csv_has_a_formula(kings, mock):
    broken = mock(version="=1+1")
    bots = ["+one=" + broken.url, "-two=reference"]
    sheets = [kings("run", "--dry-run", "--csv", "--", *bots)]
    broken.fail(fixed(b"=cmd()"), always=True)
    sheets += [kings("run", "--name=@cup", "--csv", *QUICK, "--", *bots),
               kings("play", "--csv", "--", *reversed(bots)),
               kings("check", "--csv", "--", bots[0], code=1)]
    kings("withdraw", "+one", "--note==HYPERLINK(1)", "--tournament=@cup")
    sheets += [kings(*words.split(), "--csv")
               for words in ("actions", "standings", "standings --all", "games", "tournaments")]
    (kings.directory / "results.csv").write_text("first,second,winner\n=a,@b,=a\n@b,=a,@b\n")
    sheets.append(kings("rate", "results.csv", "--csv"))
    for sheet in sheets:
        cells = [cell for row in sheet.csv() for cell in row.values()]
        assert any(cell.startswith("'") for cell in cells), sheet.words
        for cell in cells:
            assert not cell.startswith(tuple("=+-@")) or math.isfinite(float(cell))


def test_csv_is_safe_in_a_spreadsheet(kings, mock):
    run = kings("run", "+SUM(A1)=" + mock(version='=cmd|"x",y').url,
                'a,"b"=' + mock(version="@x").url, "--pairs", 1, "--name=-1+1", "--csv")
    assert {row["name"] for row in run.csv()} == {"'+SUM(A1)", 'a,"b"'}
    games = kings("games", "--csv").csv()
    assert {row["first_version"] for row in games} == {"'=cmd|\"x\",y", "'@x"}
    for row in games + kings("show", 1, "--csv").csv() + kings("tournaments", "--csv").csv():
        assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())


def test_excel_gets_the_same_csv_behind_a_byte_order_mark(kings):
    bots = ["--benchmark=random", "Zoë=reference", "--seed=1", *QUICK]
    assert "Zoë" in kings("run", *bots, "--grades=marked.csv", "--excel").stdout.split()
    kings("standings", "--grades=plain.csv")
    marked, plain = ((kings.directory / f"{name}.csv").read_bytes() for name in ("marked", "plain"))
    assert marked == b"\xef\xbb\xbf" + plain and plain.startswith(b"name,")
    for line in ("standings", "games", "actions", "show 1", "sim random flood --seed=1 --pairs=1"):
        plain = kings(*line.split(), "--csv").stdout
        assert kings(*line.split(), "--excel").stdout == "\ufeff" + plain and plain[0].isalpha()
    assert "--json and --excel" in kings("games", "--excel", "--json", code=2).stderr
