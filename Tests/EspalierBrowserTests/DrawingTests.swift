import Espalier
import TestSupport
import Testing

@testable import EspalierBrowser

struct DrawingTests {
  private func driver() throws -> Driver {
    var builder = TreeSource.Builder()
    try builder.add("a", name: "北京市")
    try builder.add(
      "b", under: "a", name: "Bell\u{7}\u{1B}[2J", data: #"{"say":"\"a,b\"","n":[1,{"k":"v"}]}"#)
    try builder.add("c", under: "a", name: String(repeating: "长", count: 40))
    try builder.add("d", name: "Later", isLazy: true)
    let driver = try Driver(builder.build(), columns: 48, lines: 14)
    try driver.type("ll ")
    return driver
  }

  @Test func aScreenHasThePathTheRowsTheDetailsAndTheStatus() throws {
    let lines = try driver().lines()
    #expect(
      lines.map(\.text) == [
        #"main › 北京市 › Bell\u{7}\u{1B}[2J"#, "▾ [-] 北京市", #"    [x] Bell\u{7}\u{1B}[2J"#,
        "    [ ] \(String(repeating: "长", count: 19))…", "▸ [ ] Later …", "", "", "", "",
        String(repeating: "─", count: 48), "id: b", #"say: "a,b""#, #"n: [1,{"k":"v"}]"#,
        "2 of 4 · 1 selected · remember, cascade   ? keys",
      ])
    #expect(lines.indices.filter { lines[$0].isHighlighted } == [2])
  }

  @Test func theFallbacksUseNothingElse() throws {
    let lines = try driver().lines(isASCII: true)
    var writer = ScreenWriter(usesColor: false)
    let sent = writer.update(to: lines, columns: 48)
    #expect(sent.unicodeScalars.allSatisfy { $0.isASCII })
    #expect(sent.contains("v "))
    #expect(!sent.contains("[36m"))
    #expect(writer.update(to: lines, columns: 48).isEmpty)
  }

  @Test(arguments: [
    ("abc", 3), ("北京ａ", 6), ("한", 2), ("\u{1112}\u{1161}\u{11AB}", 2), ("e\u{301}\u{323}", 1),
    ("🌳", 2), ("👩‍👩‍👧", 2), ("🇸🇪", 2), ("❤️", 2),
    ("❤", 1), ("ｶ", 1), ("\u{301}", 1), ("\r\n", 4), ("\u{202E}", 8),
  ])
  func textHasTheWidthThatTerminalsGiveIt(text: String, width: Int) {
    #expect(Cells(text).width == width)
  }

  @Test func deepRowsShiftLeftAndStateTheirLevel() throws {
    let driver = try Driver(
      TreeSource(count: 10_000) { $0 == 0 ? nil : $0 - 1 }, columns: 30, lines: 5)
    try driver.type("EG")
    #expect(
      try driver.lines().prefix(4).map(\.text) == [
        "… 9997 › Node 9998 › Node 9999", " 9998 ▾ [ ] Node 9997", " 9999   ▾ [ ] Node 9998",
        "10000       [ ] Node 9999",
      ])
  }

  @Test func sumsStandAlignedBesideTheirRows() throws {
    var builder = TreeSource.Builder()
    try builder.add("A", name: "A")
    try builder.add("a", under: "A", name: "a", data: #"{"v":0.25}"#)
    try builder.add("b", under: "A", name: "b", data: #"{"v":99.75}"#)
    try builder.add("c", name: "c")
    let driver = try Driver(builder.build(), columns: 60)
    driver.model.sums = try Sums(of: "v", in: driver.tree.nodes, under: nil)
    try driver.type("l")
    let rows = try driver.lines()[1...4].map(\.text)
    #expect(
      rows.map { String($0.suffix(15)) } == [
        " 100.00  100.0%", "   0.25    0.3%", "  99.75   99.8%", String(repeating: " ", count: 15),
      ])
  }

  @Test func aPartialSumSaysSo() throws {
    var builder = TreeSource.Builder()
    try builder.add("A", name: "A", data: #"{"v":1}"#, isLazy: true)
    try builder.add("B", name: "B", data: #"{"v":3}"#)
    let driver = try Driver(builder.build(), columns: 60)
    driver.model.sums = try Sums(of: "v", in: driver.tree.nodes, under: nil)
    let rows = try driver.lines()[1...2].map { String($0.text.suffix(17)) }
    #expect(rows == ["partial 1   25.0%", "        3   75.0%"])
  }
}
