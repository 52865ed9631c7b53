// Files that the project's own Python libraries build.
import { execFileSync } from "node:child_process";
import { PYTHON, ROOT } from "./backend";

function build(script: string): Buffer {
  const whole = `import io, sys\nfile = io.BytesIO()\n${script}\nsys.stdout.buffer.write(file.getvalue())`;
  return execFileSync(PYTHON, ["-X", "utf8", "-c", whole], { cwd: ROOT });
}

/** The row that the scripted council cites on the cue `sourced` is row 903 of the second sheet. */
export function workbook(): Buffer {
  return build(`
from openpyxl import Workbook
book = Workbook()
book.active.title = "Offices"
for row in [["Office", "Share", "Note"], ["Haifa", 0.25, "נפתח בשנת 2026."], ["Oslo", None, "Closed"]]:
    book.active.append(row)
book.active["B2"].number_format = "0%"
load = book.create_sheet("Load")
load.append(["Jobs by day"])
load.append(["Day", "Jobs", "Peak a second", "Remark"])
for day in range(950):
    load.append(["Tuesday", 518400, 85] if day == 900 else [f"Day {day}", 410000, 38, "As usual"])
book.create_sheet("Draft").append(["Not checked"])
book["Draft"].sheet_state = "hidden"
book.save(file)`);
}

/** Two pages, each only a picture of its words. */
export function scan(): Buffer {
  return build(`
from PIL import Image, ImageDraw
pages = [Image.new("RGB", (850, 1100), "ivory") for _ in range(2)]
for page, words in zip(pages, ["Offer: 95 a month", "Terms: 30 days"]):
    ImageDraw.Draw(page).text((80, 80), words, "black", font_size=48)
pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], resolution=100)`);
}

/** Its second page is a scan, with a line of text that is cited on the cue `sourced`. */
export function partlyScanned(): Buffer {
  return build(`
from tests.support.files import SCAN, pdf
file.write(pdf("Our offer is below.", SCAN + "\\nTuesday peaks at 85."))`);
}
