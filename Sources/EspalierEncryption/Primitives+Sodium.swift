#if !canImport(CryptoKit)
  import Espalier
  import EspalierSystem

  /// The calls into libsodium. It is loaded at the first key, so that no other command starts more slowly.
  struct Primitives: Sendable {
    private typealias Input = UnsafePointer<UInt8>?
    private typealias Output = UnsafeMutablePointer<UInt8>?
    private typealias Length = UnsafeMutablePointer<UInt64>?
    private typealias Start = @convention(c) () -> Int32
    private typealias Authenticate =
      @Sendable @convention(c) (Output, Input, UInt64, Input) -> Int32
    private typealias Encrypt =
      @Sendable @convention(c) (Output, Length, Input, UInt64, Input, UInt64, Input, Input, Input)
      -> Int32
    private typealias Decrypt =
      @Sendable @convention(c) (Output, Length, Output, Input, UInt64, Input, UInt64, Input, Input)
      -> Int32

    private static let nonceBytes: Int = 12
    private static let tagBytes: Int = 16

    private let authenticate: Authenticate
    private let encrypt: Encrypt
    private let decrypt: Decrypt

    init() throws {
      let missing = EspalierError(
        .notAllowed, "an encrypted folder needs libsodium, which Debian has as libsodium23")
      guard
        let library = dlopen("libsodium.so.23", RTLD_LAZY) ?? dlopen("libsodium.so.26", RTLD_LAZY)
      else { throw missing }
      func find<Function>(_ name: String, as type: Function.Type) throws -> Function {
        guard let address = dlsym(library, name) else { throw missing }
        return unsafeBitCast(address, to: type)
      }
      guard try find("sodium_init", as: Start.self)() >= 0 else { throw missing }
      authenticate = try find("crypto_auth_hmacsha256", as: Authenticate.self)
      encrypt = try find("crypto_aead_chacha20poly1305_ietf_encrypt", as: Encrypt.self)
      decrypt = try find("crypto_aead_chacha20poly1305_ietf_decrypt", as: Decrypt.self)
    }

    /// HKDF-Expand with SHA-256, to 32 bytes. RFC 5869 defines that as one HMAC, and Debian's libsodium has no call for it.
    func expand(_ key: [UInt8], info: [UInt8]) -> [UInt8] {
      authenticationCode(of: info + [1], key: key)
    }

    func authenticationCode(of bytes: [UInt8], key: [UInt8]) -> [UInt8] {
      var code = [UInt8](repeating: 0, count: 32)
      _ = authenticate(&code, bytes, UInt64(bytes.count), key)
      return code
    }

    func seal(_ bytes: [UInt8], nonce: [UInt8], label: [UInt8], key: [UInt8]) throws -> [UInt8] {
      var sealed = [UInt8](repeating: 0, count: bytes.count + Self.tagBytes)
      guard
        encrypt(
          &sealed, nil, bytes, UInt64(bytes.count), label, UInt64(label.count), nil, nonce, key)
          == 0
      else {
        throw EspalierError(.storage, "libsodium could not seal a file")
      }
      return nonce + sealed
    }

    func open(_ bytes: [UInt8], label: [UInt8], key: [UInt8]) -> [UInt8]? {
      guard bytes.count >= Self.nonceBytes + Self.tagBytes else { return nil }
      var contents = [UInt8](repeating: 0, count: bytes.count - Self.nonceBytes - Self.tagBytes)
      let status = bytes[Self.nonceBytes...].withUnsafeBufferPointer {
        decrypt(
          &contents, nil, nil, $0.baseAddress, UInt64($0.count), label, UInt64(label.count), bytes,
          key)
      }
      return status == 0 ? contents : nil
    }
  }
#endif
