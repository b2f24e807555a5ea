import Espalier

/// How much of what is not ASCII in some bytes is UTF-8.
struct UTF8Survey {
  private(set) var firstInvalid: Int?
  private(set) var validSequences: Int = 0
  private(set) var invalidSequences: Int = 0

  init(_ bytes: Bytes, didReadMuch: () -> Void = {}) {
    var index = 0
    var pause = 4 << 20
    while index < bytes.count {
      if index >= pause {
        didReadMuch()
        pause += 4 << 20
      }
      if index + 8 <= bytes.count,
        UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: index, as: UInt64.self)
          & 0x8080_8080_8080_8080 == 0
      {
        index += 8
        continue
      }
      guard bytes[index] >= 0x80 else {
        index += 1
        continue
      }
      var parser = UTF8.ForwardParser()
      var rest: Bytes.Iterator = bytes.part(index..<bytes.count).makeIterator()
      if case .valid(let sequence) = parser.parseScalar(from: &rest) {
        validSequences += 1
        index += sequence.count
      } else {
        firstInvalid = firstInvalid ?? index
        invalidSequences += 1
        index += 1
      }
    }
  }
}
