// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

// The part of CryptoKit that is used. Arrays stand for its `DataProtocol` and `ContiguousBytes`.
import Foundation

public struct SHA256 {}

public struct SymmetricKey {
  public init(data: [UInt8]) {}
  public func withUnsafeBytes<Value>(_ body: (UnsafeRawBufferPointer) throws -> Value) rethrows
    -> Value
  { fatalError() }
}

@available(iOS 14, macOS 11, *)
public struct HKDF<Hash> {
  public static func expand(pseudoRandomKey: SymmetricKey, info: [UInt8]?, outputByteCount: Int)
    -> SymmetricKey
  { pseudoRandomKey }
}

public struct HMAC<Hash> {
  public static func authenticationCode(for data: [UInt8], using key: SymmetricKey)
    -> some Sequence<UInt8>
  { data }
}

public enum ChaChaPoly {
  public struct Nonce {
    public init(data: [UInt8]) throws {}
  }

  public struct SealedBox {
    public init(combined: [UInt8]) throws {}
    public var combined: Data { Data() }
  }

  public static func seal(
    _ message: [UInt8], using key: SymmetricKey, nonce: Nonce? = nil, authenticating: [UInt8]
  ) throws -> SealedBox { fatalError() }

  public static func open(_ box: SealedBox, using key: SymmetricKey, authenticating: [UInt8]) throws
    -> Data
  { Data() }
}
