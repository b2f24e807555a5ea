#if Hub
  import CPostgres
  import CSodium
  import EspalierBase

  /// A value in PostgreSQL's binary format. Users' text reaches the database only so.
  protocol Parameter {
    static var type: Oid { get }
    var isNull: Bool { get }
    func append(to bytes: inout [UInt8])
  }

  /// A parameter that an array can hold.
  protocol Scalar: Parameter {
    static var arrayType: Oid { get }
  }

  extension Parameter {
    var isNull: Bool { false }
  }

  extension Int64: Scalar {
    static var type: Oid { 20 }
    static var arrayType: Oid { 1_016 }

    func append(to bytes: inout [UInt8]) { bytes.append(bigEndian: UInt64(bitPattern: self)) }
  }

  /// A string is sent as `bytea`.
  extension String: Scalar {
    static var type: Oid { 17 }
    static var arrayType: Oid { 1_001 }

    func append(to bytes: inout [UInt8]) { bytes.append(text: self) }
  }

  /// Text that holds no U+0000, such as a hash.
  struct PlainText: Scalar {
    static var type: Oid { 25 }
    static var arrayType: Oid { 1_009 }

    let text: String

    init(_ text: String) {
      self.text = text
    }

    func append(to bytes: inout [UInt8]) { bytes.append(text: text) }
  }

  /// Bytes that are no text, as `bytea`.
  struct Blob: Scalar {
    static var type: Oid { String.type }
    static var arrayType: Oid { String.arrayType }

    let bytes: [UInt8]

    func append(to packed: inout [UInt8]) { packed += bytes }
  }

  /// What a row is found by, as a `uuid`.
  struct Key: Scalar, Hashable, Comparable {
    static var type: Oid { 2_950 }
    static var arrayType: Oid { 2_951 }

    private let high: UInt64
    private let low: UInt64

    init(bytes: UnsafeRawBufferPointer) {
      high = bytes.loadUnaligned(as: UInt64.self).bigEndian
      low = bytes.loadUnaligned(fromByteOffset: 8, as: UInt64.self).bigEndian
    }

    /// Hashes names, each followed by the byte 255. No UTF-8 has that, so two lists never give the same bytes.
    init(_ names: String...) {
      var message: [UInt8] = []
      message.reserveCapacity(64)
      for name in names {
        message.append(text: name)
        message.append(0xFF)
      }
      var digest: (UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0)
      self = withUnsafeMutableBytes(of: &digest) { digest in
        if let start = digest.baseAddress {
          crypto_hash_sha256(start, message, UInt64(message.count))
        }
        return Key(bytes: UnsafeRawBufferPointer(digest))
      }
    }

    func append(to bytes: inout [UInt8]) {
      bytes.append(bigEndian: high)
      bytes.append(bigEndian: low)
    }

    static func < (left: Key, right: Key) -> Bool {
      (left.high, left.low) < (right.high, right.low)
    }
  }

  extension Optional: Parameter, Scalar where Wrapped: Scalar {
    static var type: Oid { Wrapped.type }
    static var arrayType: Oid { Wrapped.arrayType }

    var isNull: Bool { self == nil }

    func append(to bytes: inout [UInt8]) { self?.append(to: &bytes) }
  }

  extension Array: Parameter where Element: Scalar {
    static var type: Oid { Element.arrayType }

    func append(to bytes: inout [UInt8]) {
      // One dimension, whether any is null, the type, the length and the first index.
      for field in [1, contains(where: \.isNull) ? 1 : 0, Element.type, UInt32(count), 1] {
        bytes.append(bigEndian: UInt64(field), size: 4)
      }
      for element in self {
        bytes.append(bigEndian: .max, size: 4)
        guard !element.isNull else { continue }
        let start = bytes.count
        element.append(to: &bytes)
        let length = UInt32(bytes.count - start).bigEndian
        bytes.withUnsafeMutableBytes {
          $0.storeBytes(of: length, toByteOffset: start - 4, as: UInt32.self)
        }
      }
    }
  }

  extension [UInt8] {
    fileprivate mutating func append(text: String) {
      text.withBytes { append(contentsOf: $0) }
    }

    fileprivate mutating func append(bigEndian integer: UInt64, size: Int = 8) {
      for index in (0..<size).reversed() {
        append(UInt8(truncatingIfNeeded: integer >> (8 * index)))
      }
    }
  }
#endif
