import Foundation
import TestSupport
import Testing

/// Exported pictures in Chromium, which `Scripts/test` installs.
@Suite(.serialized, .enabled(if: BackEnd.server != nil)) struct PictureTests {
  private static let markup = #"</script><img src=x onerror="document.title=1"> &amp; <!-- ]]>"#
  private static let labels =
    "[...document.querySelectorAll('#rows bdi')].map(e => e.textContent).join()"

  let shell: Shell

  init() throws {
    shell = try Shell()
  }

  private func open(_ format: String, after script: String) throws -> Chromium {
    _ = try shell.lines("set -e; \(script); espalier export --format \(format) >tree.\(format)")
    return try Chromium(opening: "file://\(shell.sandbox.path("tree.\(format)"))")
  }

  private func search(_ text: String, in page: Chromium) throws {
    try page.evaluate(
      "Object.assign(document.querySelector('input'), {value: '\(text)'}).dispatchEvent(new Event('input'))"
    )
  }

  @Test func aPageStartsFromTheUsersStateAndFoldsAndSearches() throws {
    let page = try open(
      "html",
      after:
        "espalier import zoo.csv; espalier rename 21 Móss; espalier expand 1; espalier select 12")
    #expect(try page.evaluate(Self.labels) == "Animals,Birds,Fish,Plants")
    #expect(
      try page.evaluate(
        "[...document.querySelectorAll('#rows > div')].map(e => e.ariaChecked).join()")
        == "mixed,,true,")
    try page.evaluate("document.querySelectorAll('#rows > div')[1].click()")
    #expect(try page.evaluate(Self.labels) == "Animals,Birds,Robin,Fish,Plants")
    #expect(try page.evaluate("document.querySelector('footer').textContent").contains("legs: 2"))
    try page.evaluate(
      "document.querySelector('main').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft', bubbles: true}))"
    )
    #expect(try page.evaluate(Self.labels) == "Animals,Birds,Fish,Plants")
    try search("MOS", in: page)
    #expect(try page.evaluate(Self.labels) == "Plants,Móss")
  }

  @Test func aPageTakesKeysWithoutAClick() throws {
    let page = try open("html", after: "espalier import zoo.csv")
    try page.press("ArrowRight")
    #expect(try page.evaluate(Self.labels) == "Animals,Birds,Fish,Plants")
    try page.evaluate("document.querySelector('#close').focus()")
    try page.press("ArrowLeft")
    #expect(try page.evaluate(Self.labels) == "Animals,Plants")
  }

  @Test(arguments: [
    ("שָׁלוֹם", "שלום"), ("مُحَمَّد", "محمد"), ("Ħamrun", "hamrun"), ("co\u{AD}op", "coop"),
  ])
  func aPageFindsWhatFindDoes(name: String, text: String) throws {
    let page = try open("html", after: "espalier import zoo.csv; espalier rename 21 \(name)")
    try search(text, in: page)
    #expect(try page.evaluate(Self.labels) == "Plants,\(name)")
    #expect(try shell.lines("espalier find \(text) --count") == ["1"])
  }

  @Test func aLargePageHasElementsOnlyForWhatIsOnTheScreen() throws {
    let page = try open(
      "html",
      after:
        #"seq 100000 | awk 'BEGIN { print "id,parent,name" } { print $1 "," ($1 > 9 ? int($1 / 10) : "") ",n" $1 }' | espalier import -; espalier expand --all >/dev/null"#
    )
    try page.evaluate(
      "document.querySelector('main').dispatchEvent(new KeyboardEvent('keydown', {key: 'End', bubbles: true}))"
    )
    #expect(try page.evaluate(Self.labels).hasSuffix(",n99999"))
    #expect(try page.page(is: "document.querySelectorAll('*').length < 500"))
    try search("n54321", in: page)
    #expect(try page.evaluate(Self.labels) == "n5,n54,n543,n5432,n54321")
  }

  @Test(arguments: [("html", "bdi"), ("svg", "text title")])
  func namesStayText(format: String, label: String) throws {
    let page = try open(
      format,
      after:
        "export ESPALIER_TREE='</title><b>'; espalier init; espalier add '\(Self.markup)' --top")
    #expect(try page.evaluate("document.querySelector('\(label)').textContent") == Self.markup)
    #expect(
      try page.page(
        is: "document.title == '</title><b>' && !document.querySelector('img, b, parsererror')"))
  }

  @Test func noLabelOfADrawingOverlapsAnotherOrItsEdge() throws {
    let page = try open(
      "svg",
      after:
        "espalier import zoo.csv; espalier rename 11 'WWWW MMMM wide birds'; espalier select 11")
    #expect(
      try page.page(
        is: """
          (boxes => boxes.length == 6 && boxes.every(a => a.right <= document.documentElement.width.baseVal.value
            && boxes.every(b => a == b || a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top))
          )([...document.querySelectorAll('text')].map(e => e.getBoundingClientRect()))
          """))
  }

  @Test func theManualsDrawingIsCurrent() throws {
    let docs = Sandbox.projectRoot.appending(path: "docs").path
    #expect(
      try shell.run(
        "espalier import '\(docs)/examples/orchard.csv' && espalier export --format svg | cmp - '\(docs)/orchard.svg'"
      ).status == 0)
  }
}
