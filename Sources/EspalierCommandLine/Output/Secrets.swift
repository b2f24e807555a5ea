import Espalier

/// Keeps a misplaced token or database password out of messages, and so out of logs.
package enum Secrets {
  /// Whether it is meant as the way to a PostgreSQL database, rightly spelled or not, and is no path.
  package static func isDatabaseURL(_ text: some StringProtocol) -> Bool {
    let text = Array(";\(text)".utf8.map { $0 == 0x20 ? UInt8(ascii: ";") : $0.asciiLowercased })
    func has(_ part: String) -> Bool {
      text.indices.contains { text[$0...].starts(with: part.utf8) }
    }
    return has("://") && !has(";http")
      || [";postgres:", ";postgresql:", ";host=", ";dbname=", ";password=", ";password;="].contains(
        where: has)
  }

  /// Refuses a database's URL where a store's path belongs.
  package static func requireFiles(_ paths: [String]) throws {
    guard paths.contains(where: isDatabaseURL) else { return }
    throw Failure(
      "a store is a file; only a hub can lie in PostgreSQL, and `espalier-hub` looks after that")
  }

  static func hidden(in message: String) -> String {
    var text = message
    // A message quotes the start of an argument, or of what is on one side of its equals sign.
    let given = CommandLine.arguments + [ThisProcess.environment("ESPALIER_DB") ?? ""]
    for argument in given {
      let parts = argument.split(separator: "=", maxSplits: 1).map(String.init)
      for url in ([argument] + parts).filter(holdsPassword) {
        for secret in [quoted(url), url] {
          text = replacing(secret, with: "(a database's URL)", in: text)
        }
      }
    }
    return tokens(in: text).reduce(text) { replacing($1, with: "(a token)", in: $0) }
  }

  /// Whether it is a database's URL with a password in it. Any other may well be a node's id.
  private static func holdsPassword(_ text: String) -> Bool {
    let credentials = text.utf8[..<(text.utf8.lastIndex(of: UInt8(ascii: "@")) ?? text.startIndex)]
    let keys = text.lowercased().split(separator: "=", omittingEmptySubsequences: false).dropLast()
    let namesPassword = keys.contains {
      $0.split { !$0.isLetter }.last?.hasSuffix("password") == true
    }
    return isDatabaseURL(text)
      && (credentials.count { $0 == UInt8(ascii: ":") } > 1 || namesPassword)
  }

  private static func tokens(in text: String) -> [String] {
    let own = text.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.filter { word in
      ["esp_", "espi_", "espk_"].contains {
        word.hasPrefix($0) && word.dropFirst($0.count).prefix(while: \.isHexDigit).count >= 32
      }
    }
    // A JWT starts with the Base64 of a JSON object. A message may have cut it short.
    let signed = text.split { !$0.isLetter && !$0.isNumber && !"_-.".contains($0) }.filter {
      $0.hasPrefix("eyJ") && $0.count >= 60
    }
    return (own + signed).map(String.init)
  }

  private static func replacing(_ secret: String, with label: String, in text: String) -> String {
    var result: [UInt8] = []
    var rest = Array(text.utf8)[...]
    while let byte = rest.first {
      let isSecret = rest.starts(with: secret.utf8)
      result += isSecret ? Array(label.utf8) : [byte]
      rest = rest.dropFirst(isSecret ? secret.utf8.count : 1)
    }
    return String(decoding: result, as: UTF8.self)
  }
}
