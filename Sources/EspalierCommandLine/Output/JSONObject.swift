import EspalierFormats

/// A JSON object that is put together member by member, for one line of output.
package struct JSONObject {
  private enum Value {
    case text(String)
    case json(String)
    case texts([String])
    case objects([JSONObject])
  }

  private var members: [(key: String, value: Value)] = []

  package init() {}

  /// Adds a string, or for nil a null.
  package mutating func add(_ key: String, _ text: String?) {
    members.append((key, text.map(Value.text) ?? .json("null")))
  }

  package mutating func add(_ key: String, _ number: Int) {
    add(key, json: String(number))
  }

  /// Adds a value that is JSON already, or for nil a null.
  package mutating func add(_ key: String, json: String?) {
    members.append((key, .json(json ?? "null")))
  }

  package mutating func add(_ key: String, texts: [String]) {
    members.append((key, .texts(texts)))
  }

  mutating func add(_ key: String, objects: [JSONObject]) {
    members.append((key, .objects(objects)))
  }

  func write(into line: inout ByteBuffer) {
    line.append("{")
    for (index, (key, value)) in members.enumerated() {
      line.append(#"\#(index == 0 ? "" : ",")"\#(key)":"#)
      switch value {
      case .text(let text): line.append(jsonString: text)
      case .json(let json): line.append(json)
      case .texts(let texts):
        line.append("[")
        for (place, text) in texts.enumerated() {
          if place > 0 { line.append(",") }
          line.append(jsonString: text)
        }
        line.append("]")
      case .objects(let objects):
        line.append("[")
        for (place, object) in objects.enumerated() {
          if place > 0 { line.append(",") }
          object.write(into: &line)
        }
        line.append("]")
      }
    }
    line.append("}")
  }
}

extension Printer {
  /// Prints the JSON object that `fill` makes, or without `--json` the cells.
  package func line(_ texts: @autoclosure () -> [String], json fill: (inout JSONObject) -> Void)
    throws
  {
    guard usesJSON else { return try cells(texts()) }
    var object = JSONObject()
    fill(&object)
    try output.line { object.write(into: &$0) }
  }
}
