import Espalier
import TestSupport
import Testing

@testable import EspalierBrowser

struct KeyTests {
  private static let zoo = "A(B(cat, dog), E(fox)), G(hog), I"

  @Test func sequencesAreDecodedHoweverTheyAreCut() {
    let bytes =
      Array(
        "\u{1B}[A\u{1B}OB\u{1B}[1;5C\u{1B}[6~\u{1B}[99z北\r\u{7F}\u{1B}[<0;3;2M\u{1B}[<0;3;2m\u{1B}[<65;1;1M\u{15}"
          .utf8) + [0xFF, 0xE5, 0x71, 0x1B]
    for size in 1...bytes.count {
      var decoder = KeyDecoder()
      let keys =
        stride(from: 0, to: bytes.count, by: size).flatMap {
          decoder.keys(in: bytes[$0...].prefix(size))
        } + decoder.timeOut()
      #expect(
        keys == [
          .up, .down, .right, .pageDown, .character("北"), .enter, .backspace,
          .click(column: 2, line: 1), .wheel(down: true), .control("u"), .character("q"), .escape,
        ])
    }
  }

  @Test(arguments: [
    ("k", "[A] G I"), ("jjjj", "A G [I]"), ("l", "[A] B E G I"), ("ll", "A [B] E G I"),
    ("lljh", "[A] B E G I"), ("llhh", "[A] G I"),
    ("\r\r", "[A] G I"), ("E", "[A] B cat dog E fox"), ("EG", "dog E fox G hog [I]"),
    ("E\u{1B}[6~", "dog E fox [G] hog I"),
    ("EjjC", "[A] G I"), ("j+", "A [G] hog I"), ("E-l", "[A] B E G hog I"),
    ("2", "[A] B E G hog I"), ("?j", "[A] G I"),
    ("/o", "A B cat [dog] E G"), ("/o\rn", "A B cat dog E [fox]"), ("/o\rN", "cat dog E G [hog] I"),
    ("j/fox\u{1B}", "A B E fox [G] I"), ("fog\r", "A B [dog] G hog"), ("fog\u{15}", "[A] G I"),
    ("ppll/hog\u{1B}", "A [B] E G I"), ("\u{1B}[200~E\u{1B}[201~j", "A [G] I"),
    ("fog\rG\r", "A G [hog] I"), ("fB\rl", "A [B] cat dog"),
    ("fB\rlh", "A [B]"),
    ("/g", "A [G] I"),
    ("\u{1B}[<0;20;3M", "A [G] I"), ("\u{1B}[<0;1;3M", "A [G] hog I"),
    ("E\u{1B}[<65;1;1M", "[dog] E fox G hog I"),
  ])
  func keysMoveAndOpen(keys: String, shown: String) throws {
    let driver = try Driver(Self.zoo)
    try driver.type(keys)
    #expect(try driver.shown() == shown)
  }

  @Test(arguments: [
    (" ", "cat dog fox"), ("  ", ""), ("ll ", "cat dog"), ("m j ", "A G"), ("mm j ", "G"),
    ("aj ", "cat dog fox I"), ("fog\ra", "dog hog"), ("afog\rA", "cat fox I"),
    ("\u{1B}[<0;4;4M", "I"),
  ])
  func ticksAreStoredAtOnceInEachMode(keys: String, selected: String) throws {
    let driver = try Driver(Self.zoo)
    try driver.type(keys)
    #expect(
      try driver.sandbox.store().defaultUser.tree().outline().selectedNodes().map(\.name).joined(
        separator: " ")
        == selected)
  }

  @Test func anAccordionScrollsItsBranchToTheTopAndTellsWhatItRefuses() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("ppljjj\r")
    #expect(try driver.shown() == "[G] hog I")
    try driver.type("E")
    #expect(driver.model.message?.contains("accordion") == true)
    #expect(driver.model.outline.count == 4)
  }

  @Test func theHighlightKeepsItsNodeAndItsLineThroughOthersChanges() throws {
    let driver = try Driver(Self.zoo)
    try driver.type("jll")
    let other = try driver.sandbox.store().defaultUser.tree()
    try other.outline().expand(["A"], recursively: true)
    try driver.model.refresh()
    #expect(try driver.shown() == "fox G [hog] I")
    try other.outline().collapse(["G"])
    try driver.model.refresh()
    #expect(try driver.shown() == "E fox [G] I")
    try other.edit { try $0.remove("G", recursively: true) }
    try driver.model.refresh()
    #expect(try driver.shown() == "E fox [I]")
  }

  @Test(arguments: [("/o\rnn ", "hog", "hog"), ("/zz\r ", "A", ""), ("/hog\rj", "G", "")])
  func keysTypedAheadOfAResultWaitForItOrEndTheSearch(
    keys: String, highlighted: NodeID, selected: String
  ) throws {
    let driver = try Driver(Self.zoo)
    var decoder = KeyDecoder()
    for key in decoder.keys(in: keys.utf8) { try driver.model.handle(key) }
    while driver.model.search.request != nil { try driver.search() }
    #expect(driver.model.current?.id == highlighted)
    #expect(try driver.model.outline.selectedNodes().map(\.name).joined() == selected)
  }

  @Test func aStaleSearchResultIsDropped() throws {
    let driver = try Driver(Self.zoo)
    for key in "/c".unicodeScalars { try driver.model.handle(.character(key)) }
    let ticket = driver.model.search.ticket
    try driver.model.handle(.character("z"))
    try driver.model.receive(.match("cat"), ticket: ticket)
    try driver.search()
    #expect(try driver.shown() == "[A] G I")
    #expect(driver.model.message == #"no name contains "cz""#)
  }

  @Test(arguments: [
    ("G\r", BrowserOutcome?.some(.activated("I"))), ("\r", nil), (" q", .finished),
    ("\u{1B}", .cancelled), ("/x\r\u{1B}", nil),
  ])
  func pickingEnds(keys: String, outcome: BrowserOutcome?) throws {
    let driver = try Driver(TreeSource(Self.zoo), isPicking: true)
    try driver.type(keys)
    #expect(driver.model.outcome == outcome)
  }

  @Test(arguments: 0..<8)
  func randomKeysAndEditsKeepTheScreenWhole(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let parents = (0..<60).map { $0 == 0 ? nil : max($0 - 1 - random.below(4), 0) }
    let driver = try Driver(TreeSource(count: 60) { parents[$0] }, root: seed % 2 == 0 ? nil : "0")
    let keys =
      "jjkllh\r +-EC13aA/nNfdpm?Gg12\t\u{7F}".map(String.init) + [
        "\u{1B}", "\u{1B}[6~", "\u{1B}[<0;3;3M", "\u{1B}[<65;1;1M",
      ]
    var size = Size(columns: 40, lines: 8)
    for _ in 0..<250 {
      if random.oneIn(15) {
        size = Size(columns: 1 + random.below(60), lines: 1 + random.below(25))
        driver.model.resize(to: size)
      } else if random.oneIn(20) {
        _ = refusal {
          try driver.tree.edit { try $0.remove("\(30 + random.below(30))", recursively: true) }
        }
        try driver.tree.outline().updateSettings { $0.maxLevel = random.oneIn(3) ? 3 : nil }
        try driver.model.refresh()
        try driver.search()
      } else {
        try driver.type(random.pick(keys))
      }
      let scene = try driver.model.scene()
      let lines = try driver.lines(isASCII: random.oneIn(2))
      #expect(lines.count == size.lines)
      #expect(lines.allSatisfy { $0.width <= size.columns })
      #expect(scene.count == 0 || scene.rows.contains { $0 == scene.current })
    }
  }
}
