/// SHA-256, as FIPS 180-4 defines it. Linux has no library for it that every app links already.
package enum SHA256 {
  private static let blockSize: Int = 64

  /// The first 32 bits after the point, of the square roots and of the cube roots of the first primes.
  private static let seed: [UInt32] = [
    0x6A09_E667, 0xBB67_AE85, 0x3C6E_F372, 0xA54F_F53A, 0x510E_527F, 0x9B05_688C, 0x1F83_D9AB,
    0x5BE0_CD19,
  ]
  private static let roundConstants: [UInt32] = [
    0x428A_2F98, 0x7137_4491, 0xB5C0_FBCF, 0xE9B5_DBA5, 0x3956_C25B, 0x59F1_11F1, 0x923F_82A4,
    0xAB1C_5ED5, 0xD807_AA98, 0x1283_5B01, 0x2431_85BE, 0x550C_7DC3, 0x72BE_5D74, 0x80DE_B1FE,
    0x9BDC_06A7, 0xC19B_F174, 0xE49B_69C1, 0xEFBE_4786, 0x0FC1_9DC6, 0x240C_A1CC, 0x2DE9_2C6F,
    0x4A74_84AA, 0x5CB0_A9DC, 0x76F9_88DA, 0x983E_5152, 0xA831_C66D, 0xB003_27C8, 0xBF59_7FC7,
    0xC6E0_0BF3, 0xD5A7_9147, 0x06CA_6351, 0x1429_2967, 0x27B7_0A85, 0x2E1B_2138, 0x4D2C_6DFC,
    0x5338_0D13, 0x650A_7354, 0x766A_0ABB, 0x81C2_C92E, 0x9272_2C85, 0xA2BF_E8A1, 0xA81A_664B,
    0xC24B_8B70, 0xC76C_51A3, 0xD192_E819, 0xD699_0624, 0xF40E_3585, 0x106A_A070, 0x19A4_C116,
    0x1E37_6C08, 0x2748_774C, 0x34B0_BCB5, 0x391C_0CB3, 0x4ED8_AA4A, 0x5B9C_CA4F, 0x682E_6FF3,
    0x748F_82EE, 0x78A5_636F, 0x84C8_7814, 0x8CC7_0208, 0x90BE_FFFA, 0xA450_6CEB, 0xBEF9_A3F7,
    0xC671_78F2,
  ]

  /// The digest, as eight words.
  package static func words(of message: Bytes) -> [UInt32] {
    let whole = message.count / blockSize * blockSize
    let rest = message.count - whole
    var state = seed
    absorb(UnsafeRawBufferPointer(message.part(0..<whole)), into: &state)
    let size = rest + 9 > blockSize ? 2 * blockSize : blockSize
    withUnsafeTemporaryAllocation(byteCount: size, alignment: 8) { tail in
      tail.initializeMemory(as: UInt8.self, repeating: 0)
      tail.copyMemory(from: UnsafeRawBufferPointer(message.part(whole..<message.count)))
      tail[rest] = 0x80
      tail.storeBytes(
        of: (8 * UInt64(message.count)).bigEndian, toByteOffset: size - 8, as: UInt64.self)
      absorb(UnsafeRawBufferPointer(tail), into: &state)
    }
    return state
  }

  /// The digest, as 64 hexadecimal digits in lower case.
  package static func hex(of message: Bytes) -> String {
    words(of: message).map { String(UInt64($0) | 1 << 32, radix: 16).dropFirst() }.joined()
  }

  package static func hex(of text: String) -> String {
    text.withBytes(hex(of:))
  }

  private static func absorb(_ blocks: UnsafeRawBufferPointer, into state: inout [UInt32]) {
    let constants = roundConstants
    withUnsafeTemporaryAllocation(of: UInt32.self, capacity: 64) { schedule in
      for start in stride(from: 0, to: blocks.count, by: blockSize) {
        for index in 0..<16 {
          schedule[index] =
            blocks.loadUnaligned(fromByteOffset: start + 4 * index, as: UInt32.self).bigEndian
        }
        var a = state[0]
        var b = state[1]
        var c = state[2]
        var d = state[3]
        var e = state[4]
        var f = state[5]
        var g = state[6]
        var h = state[7]
        for round in 0..<64 {
          if round >= 16 {
            let early = schedule[round - 15]
            let late = schedule[round - 2]
            let spread =
              (early.rotatedRight(7, 18) ^ early >> 3) &+ (late.rotatedRight(17, 19) ^ late >> 10)
            schedule[round] = schedule[round - 16] &+ schedule[round - 7] &+ spread
          }
          let choice = g ^ (e & (f ^ g))
          let majority = (a & b) | (c & (a | b))
          let carried =
            h &+ constants[round] &+ schedule[round] &+ choice
            &+ (e.rotatedRight(6, 11) ^ e.rotatedRight(25))
          h = g
          g = f
          f = e
          e = d &+ carried
          d = c
          c = b
          b = a
          a = carried &+ majority &+ (a.rotatedRight(2, 13) ^ a.rotatedRight(22))
        }
        state[0] &+= a
        state[1] &+= b
        state[2] &+= c
        state[3] &+= d
        state[4] &+= e
        state[5] &+= f
        state[6] &+= g
        state[7] &+= h
      }
    }
  }
}

extension UInt32 {
  /// The value, rotated to the right.
  fileprivate func rotatedRight(_ bits: UInt32) -> UInt32 {
    self &>> bits | self &<< (32 &- bits)
  }

  fileprivate func rotatedRight(_ first: UInt32, _ second: UInt32) -> UInt32 {
    rotatedRight(first) ^ rotatedRight(second)
  }
}
