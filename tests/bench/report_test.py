"""The forms of scripts/bench that need no GPU."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "bench/report"))

from chart import chart
from summary import Row, SummaryError, read_summary
from sweep import heat_map, sweep_tables
from tables import comparison_table, run_table

HEADER = "id,time_us,floor_us,peer,peer_us,bytes\n"
RUN = HEADER + "blur,12.5,10,NPP,31.125,25000000\nsum,8,4,A<B,6,4000000\ntrack,80,,,,\n"
ROWS = [Row("blur", 12.5, 10, "NPP", 31.125, 25_000_000), Row("sum", 8, 4, "A<B", 6, 4_000_000),
        Row("track", 80, None, "", None, None)]


def cells(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:] if "|" in line]


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def read(self, text, encoding="utf-8"):
        (self.folder / "run.csv").write_bytes(text.encode(encoding))
        return read_summary(self.folder / "run.csv")

    def bench(self, *arguments):
        return subprocess.run([ROOT / "scripts/bench", *arguments], cwd=self.folder, capture_output=True, text=True)

    def test_every_spelling_gives_the_same_rows(self):
        for text in (RUN, "\ufeff" + RUN.replace("\n", "\r\n"), RUN.replace(",", "\t"), RUN.replace(",", ", "),
                     RUN.replace(",", ";").replace(".", ","), "My run\n\n" + RUN.replace("\n", "\n,,,,,\n\n"),
                     RUN.replace(HEADER, HEADER.upper()).replace("blur", "Blur"),
                     RUN.replace("25000000", '"25,000,000"'), RUN + "Total,100.5\n"):
            with self.subTest(text):
                self.assertEqual(self.read(text), ROWS)

    def test_thousands_beside_a_decimal_mark(self):
        for time in ("2,170.5", "2.170,5", "2 170,5"):
            self.assertEqual(self.read(f'{HEADER}a,"{time}"\n')[0].time_us, 2170.5)

    def test_bytes_are_optional(self):
        table = run_table(self.read("id,time_us,floor_us,peer,peer_us\nblur,12.5,10,NPP,25\n"))
        self.assertEqual(cells(table), [["blur", "12.50", "", "80%", "NPP", "25.00", "2.00x"]])
        self.assertIn("needs the column bytes", table)

    def test_a_refusal_names_the_cause(self):
        for text, cause in (("", "no header"), (HEADER, "no rows"), ("id,time_us\na,1\n", "no column floor_us"),
                            (HEADER + "a,0\n", "line 2: time_us is '0'"), (HEADER + "a,nan\n", "positive number"),
                            (HEADER + "a,1,1,NPP\n", "peer_us is empty"), (RUN + "sum,1\n", "line 5: sum comes twice"),
                            (HEADER + 'a,"2,170"\n', "thousands"), (RUN + 'a,"2,5"\n', "line 5: '2,5'"),
                            (HEADER + "a,1,5,1,NPP,2,8\n", "more cells"), (HEADER + "a,1,,,,2E+07\n", "whole number"),
                            (HEADER + "a,1_5\n", "positive number"), (RUN + "a,12", "line 5: the file is cut off")):
            with self.subTest(text), self.assertRaisesRegex(SummaryError, cause):
                self.read(text)
        with self.assertRaisesRegex(SummaryError, "UTF-8"):
            self.read(RUN, "utf-16")

    def test_table(self):
        self.assertEqual(cells(run_table(ROWS))[1:], [["sum", "8.00", "500", "50%", "A<B", "6.00", "0.75x"],
                                                      ["track", "80.00", "", "", "", "", ""]])

    def test_comparison(self):
        old = self.read(HEADER + "a,10\nb,10\nc,10\nd,10,,,,4\ngone,1\n")
        table = comparison_table(old, self.read(HEADER + "b,5\na,20\nc,10.2\nd,20,,,,8\nadded,1\n"))
        self.assertEqual([(line[0], *line[3:]) for line in cells(table)],
                         [("b", "-50.0%", "faster"), ("a", "+100.0%", "slower"), ("c", "+2.0%", ""),
                          ("d", "", "other size"), ("added", "", "only in new"), ("gone", "", "only in old")])
        self.assertRegex(table, r"1 faster, 1 slower, 1 within 3%.* \+0\.7%")

    def test_a_loss_points_left_of_where_a_win_starts(self):
        shapes = {shape.get("class"): shape.attrib for shape in ElementTree.fromstring(chart(ROWS))}
        end = float(shapes["loss"]["x"]) + float(shapes["loss"]["width"])
        self.assertAlmostEqual(end, float(shapes["win"]["x"]), delta=0.2)

    def test_sweep(self):
        rows = self.read(HEADER + "a.u8.4k,10,9\nb.u8.4k,10,2,NPP,5\na.f32.4k,10,6\na.u8.odd,10,4\n")
        tables = sweep_tables(rows)
        self.assertIn("4k 60%, odd 40%", tables)
        self.assertRegex(tables, r"(?s)floor:.*b\.u8\.4k.*a\.u8\.odd.*peer:[^.]*b\.u8\.4k")
        shapes = list(ElementTree.fromstring(heat_map(rows)))
        self.assertEqual([(before.get("class"), shape.text) for before, shape in zip(shapes, shapes[1:])
                          if shape.get("class") == "cell"], [("s3", "90"), ("s0", "20"), ("s2", "60"), ("s1", "40")])
        self.assertRaisesRegex(SummaryError, "blur is no case of a sweep", heat_map, ROWS)

    def test_command_line(self):
        self.read(RUN)
        compared = self.bench("--compare", "run.csv", "run.csv", "^s")
        self.assertEqual([line[0] for line in cells(compared.stdout)], ["sum"])
        self.assertEqual(self.bench("--chart", "run.csv", "run.svg", "track").returncode, 0)
        self.assertIn(">track<", (self.folder / "run.svg").read_text())
        self.assertEqual(self.bench("--chart", "run.csv", "run.csv").returncode, 2)
        missing = self.bench("--show", "none.csv")
        self.assertEqual(missing.returncode, 1)
        self.assertRegex(missing.stderr, r"\Abench: .*none\.csv.*\n\Z")


if __name__ == "__main__":
    unittest.main()
