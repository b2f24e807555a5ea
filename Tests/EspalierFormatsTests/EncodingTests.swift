import Espalier
import Foundation
import TestSupport
import Testing

struct EncodingTests {
  let head = Array("id,parent,name\n1,,".utf8)

  @Test(arguments: [(String.Encoding.utf16LittleEndian, "UTF-16LE"), (.utf16BigEndian, "UTF-16BE")])
  func utf16NeedsItsMarkOrItsName(encoding: String.Encoding, name: String) throws {
    let text = "id\tparent\tname\r\n1\t\t北京 🌳\r\n"
    let bare = try #require(text.data(using: encoding))
    #expect(
      try readRows(#require(("\u{FEFF}" + text).data(using: encoding))).map(\.name) == ["北京 🌳"])
    #expect(refusal { try readRows(bare) }?.remedies == [.set(.encoding)])
    #expect(try readRows(bare) { $0.encoding = name }.map(\.name) == ["北京 🌳"])
  }

  @Test(arguments: [
    #"<?xml version = "1.0" encoding = 'windows-1251' ?><opml><outline text=""#,
    #"<!DOCTYPE NETSCAPE-Bookmark-file-1><META CONTENT="text/html; charset=windows-1251"><DL><DT><A>"#,
  ])
  func aDeclaredEncodingIsUsed(start: String) throws {
    let end = start.hasPrefix("<?") ? #""/></opml>"# : "</A></DL>"
    #expect(try readRows(Array(start.utf8) + [0xCC, 0xE8, 0xF0] + end.utf8).map(\.name) == ["Мир"])
  }

  @Test(
    arguments: [
      ("GB18030", [0xB1, 0xB1, 0xBE, 0xA9], "北京"), ("Shift-JIS", [0x93, 0x8C, 0x8B, 0x9E], "東京"),
      ("windows-1252", [0x47, 0x72, 0xF6, 0xDF, 0x65, 0x20, 0x80], "Größe €"),
    ] as [(String, [UInt8], String)])
  func otherEncodingsMustBeNamed(encoding: String, bytes: [UInt8], name: String) throws {
    #expect(refusal { try readRows(head + bytes) }?.remedies == [.set(.encoding)])
    #expect(try readRows(head + bytes) { $0.encoding = encoding }.map(\.name) == [name])
  }

  @Test func damagedUTF8IsNotTakenForAnotherEncoding() {
    let error = refusal { try readRows(head + "é\n2,1,".utf8 + [0xC3]) }
    #expect(error?.description.hasPrefix("line 3: this is not UTF-8") == true)
  }

  @Test(arguments: ["klingon", "UTF-8//IGNORE"])
  func anUnknownEncodingIsRefused(encoding: String) {
    #expect(
      refusal { try readRows(head) { $0.encoding = encoding } }?.description.contains("unknown")
        == true)
  }
}
