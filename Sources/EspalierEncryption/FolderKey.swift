@_exported import Espalier

/// The one key of an encrypted folder. It seals the contents of the files, and the names of the trees and the user.
///
/// ```swift
/// let key = try FolderKey()
/// try await SyncFolder(path: sealedPath, key: key).create()
/// ```
///
/// Nobody can read the folder without it, so have the person keep its ``text`` in a safe place.
public struct FolderKey: FolderSeal {
  private static let prefix: String = "espk_"
  private static let size: Int = 32

  /// The key as one word, for a keychain or a password manager.
  public let text: String

  private let primitives: Primitives
  private let namingKey: [UInt8]
  private let sealingKey: [UInt8]

  /// Makes a new key, from the system's random numbers.
  ///
  /// - Throws: `notAllowed` on Linux, if libsodium is not installed.
  public init() throws {
    try self.init(bytes: (0..<Self.size).map { _ in UInt8.random(in: 0...255) })
  }

  /// Reads a key's ``text``, in whatever case and with whatever white space it was typed.
  ///
  /// - Throws: `unauthorized` if it is no key.
  public init(text: String) throws {
    let word = text.lowercased().filter { !$0.isWhitespace }
    let digits = word.dropFirst(Self.prefix.count).map {
      $0.isASCII ? UInt8(String($0), radix: 16) : nil
    }
    guard word.hasPrefix(Self.prefix), digits.count == 2 * Self.size, !digits.contains(nil) else {
      throw EspalierError(
        .unauthorized,
        "that is no folder's key, which is \(Self.prefix) and \(2 * Self.size) hexadecimal digits")
    }
    let halves = digits.compactMap { $0 }
    try self.init(
      bytes: stride(from: 0, to: halves.count, by: 2).map { halves[$0] << 4 | halves[$0 + 1] })
  }

  private init(bytes: [UInt8]) throws {
    text = Self.prefix + String(hexOf: bytes)
    primitives = try Primitives()
    namingKey = primitives.expand(bytes, info: Array("espalier folder 1 names".utf8))
    sealingKey = primitives.expand(bytes, info: Array("espalier folder 1 contents".utf8))
  }

  /// The HMAC-SHA-256 of some bytes.
  public func digest(of bytes: [UInt8]) -> [UInt8] {
    primitives.authenticationCode(of: bytes, key: namingKey)
  }

  /// Seals with ChaCha20-Poly1305, into the nonce, the ciphertext and the tag.
  public func seal(_ bytes: [UInt8], nonce: [UInt8], label: String) throws -> [UInt8] {
    guard nonce.count == 12 else { throw EspalierError(.invalidInput, "a nonce has 12 bytes") }
    return try primitives.seal(bytes, nonce: nonce, label: Array(label.utf8), key: sealingKey)
  }

  /// Opens what ``seal(_:nonce:label:)`` has made.
  public func open(_ bytes: [UInt8], label: String) -> [UInt8]? {
    primitives.open(bytes, label: Array(label.utf8), key: sealingKey)
  }
}

extension FolderKey: CustomReflectable, CustomStringConvertible {
  /// Shows nothing, so that a key which is printed or logged stays secret.
  public var customMirror: Mirror { Mirror(self, children: []) }

  /// Says only that it is a key.
  public var description: String { "(a folder's key)" }
}
