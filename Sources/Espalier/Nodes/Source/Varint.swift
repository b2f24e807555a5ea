/// A number in as few bytes as it needs: seven bits in each, the lowest first.
enum Varint {
  static let maxSize: Int = 10

  static func write(_ number: Int, to next: inout UnsafeMutablePointer<UInt8>) {
    var rest = UInt(truncatingIfNeeded: number)
    while rest >= 0x80 {
      next.pointee = UInt8(truncatingIfNeeded: rest) | 0x80
      next += 1
      rest = rest >> 7
    }
    next.pointee = UInt8(truncatingIfNeeded: rest)
    next += 1
  }

  @inline(__always)
  static func read(from next: inout UnsafeMutablePointer<UInt8>) -> Int {
    var number = 0
    var shift = 0
    while true {
      let byte = next.pointee
      next += 1
      number |= Int(byte & 0x7F) &<< shift
      guard byte >= 0x80 else { return number }
      shift &+= 7
    }
  }
}
