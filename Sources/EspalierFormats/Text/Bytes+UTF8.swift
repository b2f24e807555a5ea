import Espalier

extension Bytes {
  /// The offset of the first byte that is no part of a UTF-8 character.
  func firstNotUTF8(didReadMuch: () -> Void = {}) -> Int? {
    var index = 0
    var pause = 4 << 20
    while index < count {
      if index >= pause {
        didReadMuch()
        pause += 4 << 20
      }
      if index + 8 <= count,
        word(at: index)
          & 0x8080_8080_8080_8080 == 0
      {
        index += 8
        continue
      }
      guard self[index] >= 0x80 else {
        index += 1
        continue
      }
      var parser = UTF8.ForwardParser()
      var rest = part(from: index).makeIterator()
      guard case .valid(let sequence) = parser.parseScalar(from: &rest) else { return index }
      index += sequence.count
    }
    return nil
  }
}
