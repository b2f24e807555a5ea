import Espalier

/// Keeps a token or a database's password that was given in the wrong place out of messages, and so
/// out of logs.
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

  static func hidden(in message: String) -> String {
    var text = message
    // A message quotes the start of an argument, or of what is on one side of its equals sign.
    let given = CommandLine.arguments + [ThisProcess.environment("ESPALIER_DB") ?? ""]
    for argument in given {
      let parts = argument.split(separator: "=", maxSplits: 1).map(String.init)
      for url in ([argument] + parts).filter(isDatabaseURL) {
        text = replacing(url, in: replacing(quoted(url), in: text))
      }
    }
    return text.split(separator: " ", omittingEmptySubsequences: false).map { word in
      let token = word.drop { !$0.isLetter }
      return token.hasPrefix("esp_") && token.dropFirst(4).prefix(while: \.isHexDigit).count >= 32
        ? "(a token)" : word
    }.joined(separator: " ")
  }

  private static func replacing(_ secret: String, in text: String) -> String {
    var (result, rest): ([UInt8], _) = ([], Array(text.utf8)[...])
    while let byte = rest.first {
      let isSecret = rest.starts(with: secret.utf8)
      result += isSecret ? Array("(a database's URL)".utf8) : [byte]
      rest = rest.dropFirst(isSecret ? secret.utf8.count : 1)
    }
    return String(decoding: result, as: UTF8.self)
  }
}
