import Espalier

/// Gathers a cell's value, or the styled pieces of a text, without their phonetic guides.
struct RichText: ~Copyable {
  var text: ByteBuffer = ByteBuffer()
  /// The start of the cell's formula, if it has one.
  var formula: String?
  private var isInFormula: Bool = false
  private var isInValue: Bool = false
  private var isInGuide: Bool = false

  mutating func take(_ token: XMLScanner.Token, from xml: borrowing XMLScanner) throws {
    guard token == .text else {
      let name = xml.localName
      if name.equals("rPh") { isInGuide = token == .start }
      isInFormula = token == .start && name.equals("f")
      if isInFormula { formula = "" }
      isInValue = token == .start && !isInGuide && (name.equals("v") || name.equals("t"))
      return
    }
    if isInFormula { formula = String(decoding: xml.text.prefix(200), as: UTF8.self) }
    guard isInValue else { return }
    var rest = xml.text
    try text.makeRoom(for: rest.count)
    // What XML can't hold is written as _x000D_.
    while let start = rest.offset(of: "_x") {
      let code =
        rest.has("_", at: start + 6)
        ? UInt32(rest.part(start + 2..<start + 6).text, radix: 16) : nil
      let scalar = code.flatMap { Unicode.Scalar($0) }
      text.append(rest.part(0..<start + (scalar == nil ? 2 : 0)))
      if let scalar { text.append(scalar: scalar) }
      rest = rest.part(from: start + (scalar == nil ? 2 : 7))
    }
    text.append(rest)
  }
}
