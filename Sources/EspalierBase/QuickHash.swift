/// The keys of `quickHash`. They are random in each process, so that no file can be made whose texts collide.
@usableFromInline
let hashKeys: (UInt64, UInt64) = (.random(in: 0 ... .max), .random(in: 0 ... .max) | 1)

extension Bytes {
  /// A fast hash, for tables of millions of short texts, where `Hasher` would take a tenth of a reader's time.
  @inlinable
  package func quickHash() -> UInt64 {
    func fold(_ left: UInt64, _ right: UInt64) -> UInt64 {
      let (high, low) = left.multipliedFullWidth(by: right)
      return high ^ low
    }
    let keys = hashKeys
    var state = fold(keys.0, keys.1)
    var offset = 0
    while offset + 8 <= count {
      state = fold(state ^ word(at: offset), keys.1)
      offset += 8
    }
    let rest = self[offset...].reduce(1 as UInt64) { $0 << 8 | UInt64($1) }
    return fold(fold(state ^ rest, keys.1), 0x9E37_79B9_7F4A_7C15)
  }
}
