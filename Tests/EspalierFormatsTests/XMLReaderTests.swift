import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct XMLReaderTests {
  private static func opml(_ body: String) -> String {
    "<?xml version='1.0'?>\n<!-- mine -->\n<opml><head><title>a & b</title></head>\n<body>\(body)</body></opml>\n"
  }

  @Test(arguments: [
    (#"<outline text="A &amp; B &#x41;&#66; & C &copy;"/>"#, "A & B AB & C &copy;"),
    ("<outline title='A'><outline text='b'\n/></outline>", "A(b)"),
    (
      #"<outline text="The "best" one" type="rss"/><outline text="a < b"/>"#,
      #"The "best" one, a < b"#
    ),
    (#"<outline description="see <a href="x" rel="y">this</a>" text="A"/>"#, "A"),
    (#"<outline text="A" type="include" url="file:///etc/passwd"/>"#, "A"),
  ])
  func opmlIsReadAsPeopleSaveIt(body: String, names: String) throws {
    #expect(try readNames(Self.opml(body)) == names)
  }

  @Test func attributesBecomeData() throws {
    #expect(
      try readTree(Self.opml(#"<outline text="A" xmlUrl="u?a&b" isOpen="true"/>"#)) == [
        #"A<:A{"xmlUrl":"u?a&b"}"#
      ])
  }

  @Test func theDeclaredEncodingIsUsed() throws {
    let bytes =
      Array("<?xml version='1.0' encoding='GB2312'?><opml><outline text='".utf8) + [0xB1, 0xB1]
      + "'/></opml>".utf8
    #expect(try readRows(bytes).map(\.name) == ["北"])
  }

  @Test(arguments: [
    (
      "<!DOCTYPE opml [<!ENTITY x SYSTEM 'file:///etc/passwd'>]><opml><outline text='&x;'/></opml>",
      "entities"
    ),
    (opml("<outline text='A'>"), "line 4: \"</body>\" does not close"),
    (opml("<outline text='A/><outline text='b'/>"), "not in a pair of quotes"),
    ("<html><body></body></html>", "an HTML page"),
    ("<plist><dict><string>a</string></dict></plist>", "a key before each value"),
    ("<plist><array><thing/></array></plist>", "has no \"<thing>\""),
  ])
  func doubtfulXMLIsRefused(text: String, cause: String) {
    expectRefusal(of: text, saying: cause)
  }

  @Test func noCutOffFileIsAccepted() throws {
    let files =
      [Array(Self.opml("<outline text='A'><outline text='b'/></outline>").utf8.dropLast())]
      + (try [.xml, .binary].map { try Array(Self.encode(["A": ["b", "c"]], as: $0).dropLast()) })
    for file in files {
      for end in 2..<file.count {
        #expect(refusal { try SourceReader().read(bytes: file[..<end]) } != nil)
      }
    }
  }

  @Test(arguments: [PropertyListSerialization.PropertyListFormat.xml, .binary])
  func eachKindOfValueBecomesData(format: PropertyListSerialization.PropertyListFormat) throws {
    let values: [Any] = [
      true, -3, 70_000, 1.5, Date(timeIntervalSince1970: 86_400), Data([1, 2, 255, 4]), ["k": "北"],
    ]
    let bytes = try Self.encode([["Title": "A", "v": values, "Subitems": ["b"]]], as: format)
    #expect(
      try readRows(bytes).map(\.data) == [
        #"{"v":[true,-3,70000,1.5,"1970-01-02T00:00:00Z","AQL/BA==",{"k":"北"}]}"#, nil,
      ])
  }

  @Test(arguments: 0..<10, [PropertyListSerialization.PropertyListFormat.xml, .binary])
  func randomPropertyListsAreReadBack(
    seed: Int, format: PropertyListSerialization.PropertyListFormat
  ) throws {
    var random = SeededRandom(seed: seed)
    let nodes = RandomTree(
      using: &random, pieces: ["a", "é", "北", "🌳", " ", "<", "&", "\"", "\n", "]]>"]
    ).nodes
    var children: [[Any]] = [[]]
    for node in nodes.reversed() {
      while children.count <= node.level { children.append([]) }
      children[node.level - 1].insert(
        ["title": node.name, "subitems": children.removeLast()] as [String: Any], at: 0)
    }
    let rows = try readRows(Self.encode(children[0], as: format))
    #expect(rows.map(\.name) == nodes.map(\.name))
    #expect(rows.map(\.level) == nodes.map(\.level))
  }

  @Test func aBinaryListThatHoldsItselfOrUnfoldsWithoutEndIsRefused() {
    func list(_ objects: [[UInt8]]) -> [UInt8] {
      let offsets = objects.indices.map { UInt8(8 + objects[..<$0].joined().count) }
      var bytes = Array([Array("bplist00".utf8), Array(objects.joined())].joined())
      let numbers = [0x0101, objects.count, 0, bytes.count]
      bytes += offsets
      for number in numbers { withUnsafeBytes(of: number.bigEndian) { bytes += $0 } }
      return bytes
    }
    #expect(
      refusal { try SourceReader().read(bytes: list([[0xA1, 0]])) }?.description.contains("damaged")
        == true)
    let doubling: [[UInt8]] = (1...40).map { [0xA2, $0, $0] } + [[0x51, 0x61]]
    #expect(refusal { try SourceReader().read(bytes: list(doubling)) }?.code == .limitExceeded)
  }

  private static func encode(_ value: Any, as format: PropertyListSerialization.PropertyListFormat)
    throws -> Data
  {
    try PropertyListSerialization.data(fromPropertyList: value, format: format, options: 0)
  }
}
