#if Hub
  import CSodium
  import EspalierCommandLine

  /// A bearer token. It has 256 random bits, so a plain hash of it can't be reversed by guessing.
  enum Token {
    static let idLength: Int = 8

    private static let isReady: Bool = sodium_init() >= 0

    /// Makes a new token. Its prefix lets secret scanners find one that has leaked.
    static func random() throws -> String {
      guard isReady else {
        throw Failure("libsodium cannot start, so there is no source of random numbers")
      }
      var bytes = [UInt8](repeating: 0, count: 32)
      randombytes_buf(&bytes, bytes.count)
      return "esp_" + hex(bytes)
    }

    static func hash(_ token: String) -> String {
      var digest = [UInt8](repeating: 0, count: crypto_hash_sha256_bytes())
      crypto_hash_sha256(&digest, Array(token.utf8), UInt64(token.utf8.count))
      return hex(digest)
    }

    /// What a token is called in lists.
    static func id(hash: String) -> String {
      String(hash.prefix(idLength))
    }

    private static func hex(_ bytes: [UInt8]) -> String {
      String(unsafeUninitializedCapacity: bytes.count * 2 + 1) { text in
        text.withMemoryRebound(to: CChar.self) { target in
          guard let start = target.baseAddress else { return 0 }
          sodium_bin2hex(start, target.count, bytes, bytes.count)
          return bytes.count * 2
        }
      }
    }
  }
#endif
