import Espalier

/// The members of one JSON object. Of a nested one, only its opening is kept.
struct JSONMembers {
  private var tokens: [String: (kind: JSONScanner.Token, text: String)] = [:]

  init(_ text: Bytes) throws {
    var scanner: JSONScanner = JSONScanner(text)
    guard try scanner.next() == .openObject else {
      throw EspalierError(.invalidInput, "this is not a JSON object")
    }
    while let token: JSONScanner.Token = try scanner.next() {
      guard scanner.depth == 1, token == .key else { continue }
      let key: String = scanner.text.text
      guard let value: JSONScanner.Token = try scanner.next() else { break }
      guard tokens.updateValue((value, scanner.text.text), forKey: key) == nil else {
        throw EspalierError(.invalidInput, "\(quoted(key)) is given twice")
      }
    }
  }

  func has(_ key: String) -> Bool {
    tokens[key] != nil
  }

  func string(_ key: String) throws -> String {
    guard case (.string, let text)? = tokens[key] else { throw Self.wrong(key, "a string") }
    return text
  }

  func optionalString(_ key: String) throws -> String? {
    tokens[key]?.kind == .null ? nil : try string(key)
  }

  func bool(_ key: String) throws -> Bool {
    guard case (.bool, let text)? = tokens[key] else { throw Self.wrong(key, "true or false") }
    return text == "true"
  }

  func integer(_ key: String) throws -> Int {
    guard case (.number, let text)? = tokens[key], let value: Int = Int(text) else {
      throw Self.wrong(key, "a whole number")
    }
    return value
  }

  private static func wrong(_ key: String, _ expected: String) -> EspalierError {
    EspalierError(.invalidInput, "\(quoted(key)) must be given, as \(expected)")
  }
}
