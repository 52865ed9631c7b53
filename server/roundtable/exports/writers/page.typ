// Sets the parts of `document.py`. Their strings are only ever shown: never call `eval` here.

#let data = json(bytes(sys.inputs.document))

#let compact = data.compact
#let margin = if compact { (x: 20mm, top: 18mm, bottom: 22mm) } else {
  (x: 26mm, top: 24mm, bottom: 26mm)
}

#let ink = rgb("1e1d1a")
#let faint = rgb("66625a")
#let accent = rgb("3645b5")
#let amber = rgb("8a5900")
#let hairline = 0.5pt + rgb("d6d3cc")
#let wash = rgb("f5f4f0")

#let scripts = (
  "Arabic", "Hebrew", "Devanagari", "Bengali", "Gujarati", "Gurmukhi", "Kannada", "Malayalam",
  "Oriya", "Sinhala", "Tamil", "Telugu", "Thai", "Lao", "Khmer", "Myanmar", "Armenian", "Georgian",
  "Ethiopic", "CJK SC",
).map(name => "Noto Sans " + name)
#let others = (..scripts, "Noto Emoji", "Noto Sans Symbols")
#let maths = "New Computer Modern Math"
#let mono = "DejaVu Sans Mono"

#set document(title: data.title.text, author: "AI RoundTable")
#set text(font: ("Noto Sans", ..others, maths, mono), size: if compact { 9.5pt } else { 10pt }, fill: ink)
#set par(leading: 0.68em, spacing: if compact { 0.9em } else { 1.25em })
#set list(marker: text(faint, "•"), body-indent: 0.7em)
#set enum(body-indent: 0.6em)
#set raw(tab-size: 4)
#set page(
  paper: "a4",
  margin: margin,
  footer: context {
    set text(8pt, faint)
    let title = data.title.text.clusters()
    let short = if title.len() > 80 { title.slice(0, 80).join() + "…" } else { title.join() }
    short = box(text(dir: if data.title.rtl { rtl } else { ltr }, short))
    grid(columns: (1fr, auto), gutter: 2em, short, counter(page).display("1 / 1", both: true))
  },
)
#show raw: set text(font: (mono, "Noto Sans", ..others, maths), size: 1.08em)
#show math.equation: set text(font: (maths, "Noto Sans", ..others), size: 1.08em)
#show heading: set text(weight: 600)
#show heading.where(level: 1): set text(..if compact { (10.5pt, accent) } else { (14pt,) })
#show heading.where(level: 1): set block(above: if compact { 1.4em } else { 2em }, below: 0.9em)
#show heading.where(level: 2): set text(12.5pt)
#show heading.where(level: 2): set block(
  above: 2em, below: 1em, width: 100%, inset: (bottom: 0.5em), stroke: (bottom: hairline),
)
#show heading.where(level: 3): set text(10.5pt, accent)
#show heading.where(level: 3): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 4): set text(9pt)
#show heading.where(level: 4): set block(
  above: 1.7em, below: 1em, width: 100%, inset: (x: 6pt, y: 5pt), fill: wash, radius: 2pt,
)

// Lets a word of over `longest` characters break, where it would run off the page.
#let breaking(longest, body) = {
  let letter = "[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}\\p{Lao}\\p{Khmer}\\p{Myanmar}]"
  show regex(letter + "{" + str(longest + 1) + ",}"): word => {
    let pieces = word.text.clusters().chunks(4).map(array.join).map(text)
    // In a box, a real word moves to the next line whole, and breaks only if it fits on none.
    if pieces.len() <= 6 { box(pieces.join(box())) } else { pieces.join(box()) }
  }
  body
}

#let set-math(node) = {
  let parts = node.parts.map(set-math)
  let given(place) = if node.parts.at(place).kind != "row" or node.parts.at(place).parts != () {
    parts.at(place)
  }
  let cells() = node.parts.map(row => row.parts.map(set-math))
  let kind = node.kind
  if kind == "symbol" {
    if node.text.clusters().len() == 1 { $#symbol(node.text)$.body } else { text(node.text) }
  } else if kind == "operator" {
    math.op(node.text, limits: node.text in ("lim", "max", "min"))
  } else if kind == "text" { math.upright(text(node.text)) }
  else if kind == "row" { parts.sum(default: []) }
  else if kind == "fraction" { math.frac(..parts) }
  else if kind == "stack" { math.vec(delim: none, ..parts) }
  else if kind == "root" { math.root(given(1), parts.first()) }
  else if kind == "scripts" { math.attach(parts.first(), b: given(1), t: given(2)) }
  else if kind == "limits" and node.parts.at(1).text == "⏟" { math.underbrace(parts.first()) }
  else if kind == "accent" and node.text == "\u{305}" { math.overline(parts.first()) }
  else if kind == "limits" {
    math.attach(math.limits(parts.first(), inline: false), b: given(1), t: given(2))
  } else if kind == "accent" { math.accent(parts.first(), node.text) }
  else if kind == "fenced" { math.lr(parts.sum()) }
  else if kind == "table" { math.mat(delim: none, column-gap: 1em, ..cells()) }
  else if kind == "aligned" { cells().map(row => row.join($&$.body)).join(linebreak()) }
}

// A link lands on the top of what is labelled, and text has only a baseline.
#let anchor(name) = if name != "" { box(place(dy: -2.2em)[#box()#label(name)]) + sym.wj }

#let set-label(part) = {
  let body = if part.kind == "citation" { text(accent, "[" + part.text + "]") } else {
    box(
      fill: accent.lighten(90%), radius: 2pt, inset: (x: 2.5pt), outset: (y: 2pt),
      text(7.5pt, accent, weight: 600, part.text),
    )
  }
  anchor(part.anchor)
  if part.target != "" { link(label(part.target), body) } else { body }
  if part.kind == "passage" { sym.space.nobreak }
}

#let set-inline(part) = if part.is == "Label" { set-label(part) } else if part.is == "Formula" {
  if part.math == none { raw(part.source) } else { math.equation(set-math(part.math)) }
} else {
  let body = (if "code" in part.marks { raw } else { text })(part.text.replace("\t", "    "))
  if "strong" in part.marks { body = text(weight: 600, body) }
  if "em" in part.marks { body = emph(body) }
  if "s" in part.marks { body = strike(body) }
  if part.url != "" { link(part.url, text(accent, underline(offset: 2pt, stroke: 0.4pt, body))) }
  else if part.target != "" { link(label(part.target), text(accent, body)) }
  else { body }
}

// Among right-to-left words, `--force` would be set as `force--`, and a label could change places.
#let isolated(part) = if part.is == "Text" and "code" not in part.marks { set-inline(part) } else {
  text("\u{2066}") + set-inline(part) + text("\u{2069}")
}

#let in-its-language(part, body) = {
  set text(lang: part.language, dir: if part.rtl { rtl } else { ltr })
  body
}

// A list, a quote or a table starts on the side where its first paragraph starts.
#let side-of(parts) = if parts.at(0, default: (:)).at("rtl", default: false) { rtl } else { ltr }

#let set-paragraph(part) = in-its-language(part, {
  let body = part.inlines.map(if part.rtl { isolated } else { set-inline }).sum(default: [])
  let introduces = part.inlines.at(-1, default: (:)).at("text", default: "").ends-with(":")
  let small(colour) = block(
    width: 100%, above: 0.9em, sticky: introduces, text(8.5pt, colour, par(body)),
  )
  if part.style == "aside" { small(faint) }
  else if part.style == "caution" { small(amber) }
  else if part.style == "subheading" {
    block(width: 100%, above: 1.4em, below: 0.9em, sticky: true, text(weight: 600, par(body)))
  } else if part.style == "warning" {
    let edge = (left: 2pt + amber)
    block(width: 100%, above: 1.2em, inset: 8pt, fill: rgb("fdf5e1"), stroke: edge, par(body))
  } else if part.inlines.len() == 1 and part.inlines.first().is == "Label" {
    // It names the code or the table that follows.
    block(below: 0.6em, sticky: true, par(body))
  } else if part.rtl { block(width: 100%, par(body)) }
  else { par(body) }
})

#let set-code(source, language) = block(
  width: 100%, inset: 8pt, radius: 2pt, stroke: hairline,
  text(dir: ltr, raw(source, block: true, lang: if language != "" { language })),
)

#let set-table(part) = {
  let count = part.alignments.len()
  let (header, ..rows) = part.rows.map(row => row.map(set-paragraph))
  let texts = part.rows.first().map(cell => cell.inlines).flatten()
  let header-chars = texts.map(each => each.at("text", default: "").len()).sum(default: 0)
  let direction = side-of(part.rows.first())
  let sides = (left: if direction == rtl { right } else { left }, center: center, right: right)
  header = header.map(text.with(weight: 600))
  set text(if count > 5 { 8pt } else { 9pt }, dir: direction)
  breaking(calc.floor(72 / count), table(
    columns: count,
    align: part.alignments.map(side => sides.at(side)),
    inset: (x: 5pt, y: 6pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + faint } else { hairline }),
    // A real header does not break, and a long one would run off the page.
    ..if header-chars < 600 { (table.header(..header),) } else { header },
    ..rows.flatten(),
  ))
}

#let quoted(direction, body) = {
  let side = if direction == rtl { "right" } else { "left" }
  block(width: 100%, inset: ((side): 10pt, y: 2pt), stroke: ((side): 1.5pt + hairline.paint), body)
}

#let set-blocks(parts) = for part in parts {
  if part.is == "Paragraph" { set-paragraph(part) }
  else if part.is == "Heading" {
    let title = heading(level: part.level, part.text)
    in-its-language(part, if part.anchor == "" { title } else [#title#label(part.anchor)])
  } else if part.is == "Code" { set-code(part.text, part.language) }
  else if part.is == "Formula" {
    if part.math == none { set-code(part.source, "") } else {
      let formula = math.equation(block: true, set-math(part.math))
      // A formula does not break. One that is too large is made smaller, while it can be read.
      layout(room => {
        let (width, height) = measure(formula)
        let fit = calc.min(1, room.width / calc.max(1pt, width), 200mm / calc.max(1pt, height))
        if fit < 0.6 { set-code(part.source, "") } else {
          block(width: 100%, text(fit * 1em, formula))
        }
      })
    }
  } else if part.is == "Rule" { line(length: 100%, stroke: hairline) }
  else if part.is == "Quote" { quoted(side-of(part.blocks), set-blocks(part.blocks)) }
  else if part.is == "Speech" { set-blocks(part.blocks) }
  else if part.is == "Table" { set-table(part) }
  else if part.is == "Items" {
    set text(dir: side-of(part.items.first()))
    let items = part.items.map(item => [#set-blocks(item)])
    let is-loose = part.items.any(item => item.filter(each => each.is != "Items").len() > 1)
    let spacing = if not is-loose { 0.85em } else if compact { 1.1em } else { 1.3em }
    if part.start == none { list(tight: false, spacing: spacing, ..items) } else {
      enum(tight: false, spacing: spacing, start: part.start, ..items)
    }
  } else if part.is == "Note" {
    set text(9pt)
    let source = if part.source != () {
      block(sticky: part.quote != (), below: 0.7em, text(faint, part.source.map(set-inline).sum()))
    }
    // A range of lines, such as S12.340-388, needs more room than a passage's ID.
    let width = calc.max(5em, 0.55em * (part.label.text.len() + 1))
    let gutter = if part.label.kind == "citation" { 3em } else { width }
    block(breakable: not part.short, grid(
      columns: (gutter, 1fr), set-label(part.label), [#source#set-blocks(part.quote)],
    ))
  }
}

// A character that no font has is drawn as the same box as a code point that is no character.
#let announce-missing() = context {
  let size(character) = measure(text(top-edge: "bounds", bottom-edge: "bounds", character))
  let box-size = size("\u{10FFFD}")
  let missing = sys.inputs.characters.codepoints().filter(each => size(each) == box-size)
  if missing != () {
    let hex = missing.map(each => upper(str(str.to-unicode(each), base: 16)))
    let names = hex.map(digits => "U+" + "0" * calc.max(0, 4 - digits.len()) + digits)
    let listed = names.slice(0, calc.min(8, names.len())).join(", ")
    if names.len() > 8 { listed += " and " + str(names.len() - 8) + " more" }
    text(8.5pt, amber)[
      This file has no font for some characters, and shows a box for each: #listed. The other
      formats have them.
    ]
  }
}

#show: breaking.with(40)
#in-its-language(data.title, block(width: 100%, below: 1.1em, {
  set par(leading: 0.5em)
  breaking(20, text(19pt, weight: 600, data.title.text))
}))
#block(text(8.5pt, faint, data.subtitle))
#announce-missing()
#if not compact and data.blocks.filter(part => part.is == "Heading" and part.level == 1).len() > 1 {
  show outline.entry: set block(above: 0.8em)
  block(above: 2em, outline(title: none, depth: 1))
}
#set-blocks(data.blocks)

// What `pdf.py` asks, to fit a memo to its pages.
#context {
  let width = page.width - 2 * margin.x
  let measured = set-blocks(json(bytes(sys.inputs.measured)))
  let findings = (
    pages: counter(page).final().first(),
    page: (page.height - margin.top - margin.bottom).pt(),
    height: measure(block(width: width, breaking(40, measured))).height.pt(),
  )
  [#metadata(findings)<findings>]
}
