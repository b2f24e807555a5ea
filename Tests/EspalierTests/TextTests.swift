import EspalierBase
import Testing

struct TextTests {
  let composed = "\u{E9}"
  let decomposed = "e\u{301}"

  @Test func twoSpellingsOfAWordAreTwoExactTexts() {
    #expect(composed == decomposed)
    #expect(!composed.isExactly(decomposed))
    #expect(composed.isExactly("\u{E9}"))
    #expect(Set([composed, decomposed, composed].map { ExactText($0) }).count == 2)
  }

  @Test func exactTextsAreOrderedByTheirBytes() {
    let sorted = [composed, "f", decomposed, "e", ""].map { ExactText($0) }.sorted()
    #expect(sorted == ["", "e", ExactText(decomposed), "f", ExactText(composed)])
  }

  @Test(arguments: ["a", "\u{80}", "\u{7FF}", "\u{800}", "\u{FFFF}", "\u{10000}", "\u{10FFFF}"])
  func aCharacterIsDecodedWithItsEnd(text: String) {
    let found = "-\(text)-".withBytes { $0.scalar(at: 1) }
    #expect(found.scalar == text.unicodeScalars.first)
    #expect(found.end == 1 + text.utf8.count)
  }

  @Test func aBrokenCharacterHidesNoEscapeFromTheTerminalsGuard() {
    let bytes: [UInt8] = [0xE2, 0x1B, 0x5B]
    let found = bytes.withUnsafeBufferPointer { TerminalText.firstUnsafe(in: $0, from: 0) }
    #expect(found?.range == 1..<2)
  }
}
