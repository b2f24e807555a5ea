import Espalier
import Foundation
import TestSupport
import Testing

struct EncodingTests {
  let head = Array("id,parent,name\n1,,".utf8)

  @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian], ["", "\u{FEFF}"])
  func utf16IsRecognised(encoding: String.Encoding, mark: String) throws {
    let data = try #require("\(mark)id\tparent\tname\r\n1\t\t北京 🌳\r\n".data(using: encoding))
    #expect(try readRows(data).map(\.name) == ["北京 🌳"])
  }

  @Test func windows1252IsRecognised() throws {
    #expect(
      try readRows(head + [0x47, 0x72, 0xF6, 0xDF, 0x65, 0x20, 0x80]).map(\.name) == ["Größe €"])
  }

  @Test(
    arguments: [
      ("GB18030", [0xB1, 0xB1, 0xBE, 0xA9], "北京"), ("Shift-JIS", [0x93, 0x8C, 0x8B, 0x9E], "東京"),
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
