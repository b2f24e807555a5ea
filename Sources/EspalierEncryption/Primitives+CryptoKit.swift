#if canImport(CryptoKit)
  import CryptoKit
  import Foundation

  /// The calls into CryptoKit.
  struct Primitives: Sendable {
    init() throws {}

    /// HKDF-Expand with SHA-256, to 32 bytes.
    func expand(_ key: [UInt8], info: [UInt8]) -> [UInt8] {
      HKDF<CryptoKit.SHA256>.expand(
        pseudoRandomKey: SymmetricKey(data: key), info: info, outputByteCount: 32
      )
      .withUnsafeBytes { Array($0) }
    }

    func authenticationCode(of bytes: [UInt8], key: [UInt8]) -> [UInt8] {
      Array(HMAC<CryptoKit.SHA256>.authenticationCode(for: bytes, using: SymmetricKey(data: key)))
    }

    func seal(_ bytes: [UInt8], nonce: [UInt8], label: [UInt8], key: [UInt8]) throws -> [UInt8] {
      let box = try ChaChaPoly.seal(
        bytes, using: SymmetricKey(data: key), nonce: ChaChaPoly.Nonce(data: nonce),
        authenticating: label)
      return Array(box.combined)
    }

    func open(_ bytes: [UInt8], label: [UInt8], key: [UInt8]) -> [UInt8]? {
      try? Array(
        ChaChaPoly.open(
          ChaChaPoly.SealedBox(combined: bytes), using: SymmetricKey(data: key),
          authenticating: label))
    }
  }
#endif
