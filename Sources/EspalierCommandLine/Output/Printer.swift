import Espalier
import EspalierFormats

/// Prints results, as text for people or as JSON Lines.
package struct Printer {
  package let output: Output
  package let usesJSON: Bool

  package func row(_ row: Row) throws {
    try output.line { line in
      if usesJSON {
        RowFormat.json(row, into: &line)
      } else {
        RowFormat.text(row, usesColor: output.usesColor, into: &line)
      }
    }
  }

  package func node(_ node: Node) throws {
    try self.node(node, of: nil)
  }

  /// Prints a rule, always as JSON, since it is for a program to replay.
  package func rule(_ rule: SelectionRule) throws {
    try output.line { line in
      line.append(#"{"id":"#)
      if let id = rule.id { line.append(jsonString: id.text) } else { line.append("null") }
      line.append(#","reach":"\#(rule.reach.rawValue)","selected":\#(rule.isSelected)}"#)
    }
  }

  package func removal(of name: String) throws {
    try text((usesJSON ? "" : "removed ") + name, key: "removed")
  }

  /// Draws a node that is in no outline as a row would be drawn.
  package func drawing(_ node: Node) throws {
    guard !usesJSON else { return try self.node(node) }
    try output.line { line in
      line.append(
        String(repeating: "  ", count: node.level - 1)
          + (node.childCount > 0 ? "▾ " : node.isLazy ? "▸ " : "  "))
      line.append(escaping: "\(node.name)\(node.isLazy ? " …" : "") (\(node.id))")
    }
  }

  /// Prints a node, after the id that it was found for if there is one.
  package func node(_ node: Node, of key: NodeID?) throws {
    try self.node(node, of: key, adding: nil)
  }

  /// Prints a node, with any further `members` in its JSON.
  func node(_ node: Node, of key: NodeID? = nil, adding members: String?) throws {
    try output.line { line in
      guard usesJSON else {
        if let key {
          line.append(escaping: key.text)
          line.append("\t")
        }
        line.append(escaping: node.id.text)
        line.append("\t")
        return line.append(escaping: node.name)
      }
      line.append("{")
      if let key {
        line.append(#""of":"#)
        line.append(jsonString: key.text)
        line.append(",")
      }
      RowFormat.jsonIdentity(
        node.id, name: node.name, parent: node.parent, level: node.level, into: &line)
      line.append(#","children":"#)
      line.append(node.childCount)
      line.append(#","descendants":"#)
      line.append(node.descendantCount)
      if node.isLazy { line.append(#","lazy":true"#) }
      if let members { line.append("," + members) }
      RowFormat.jsonEnd(data: node.data, into: &line)
    }
  }

  /// Prints text alone on its line, or as the one member of a JSON object.
  package func text(_ text: String, key: String) throws {
    try output.line { line in
      guard usesJSON else { return line.append(escaping: text) }
      line.append(#"{"\#(key)":"#)
      line.append(jsonString: text)
      line.append("}")
    }
  }

  /// Prints named pieces of text, as one JSON object or separated by tabs.
  package func record(_ fields: KeyValuePairs<String, String>) throws {
    try output.line { line in
      for (index, (key, value)) in fields.enumerated() {
        if usesJSON {
          line.append(#"\#(index == 0 ? "{" : ",")"\#(key)":"#)
          line.append(jsonString: value)
        } else {
          if index > 0 { line.append("\t") }
          line.append(escaping: value)
        }
      }
      if usesJSON { line.append("}") }
    }
  }

  package func changes(_ changes: RowChanges, activated: NodeID? = nil) throws {
    let lists: [(name: String, ranges: [Range<Int>])] = [
      ("removed", changes.removed), ("inserted", changes.inserted), ("updated", changes.updated),
    ]
    try output.line { line in
      if usesJSON {
        let members = lists.map { name, ranges in
          let items = ranges.map { #"{"start":\#($0.lowerBound),"count":\#($0.count)}"# }
          return #""\#(name)":[\#(items.joined(separator: ","))]"#
        }
        line.append(#"{\#(members.joined(separator: ",")),"count":\#(changes.count)"#)
        if let id = activated {
          line.append(#","activated":"#)
          line.append(jsonString: id.text)
        }
        line.append("}")
      } else {
        var parts = lists.filter { !$0.ranges.isEmpty }.map {
          "\($0.name) \(Self.describe($0.ranges))"
        }
        if let id = activated { parts.insert("activated \(id)", at: 0) }
        if parts.isEmpty { parts = ["no rows changed"] }
        line.append(
          escaping: (parts + ["\(counted(changes.count, "row")) in all"]).joined(separator: "; "))
      }
    }
  }

  /// Prints named numbers, as one JSON object or as a line for each.
  package func figures(_ figures: KeyValuePairs<String, Int>, separator: String = "\n") throws {
    try output.line(
      usesJSON
        ? "{" + figures.map { #""\#($0.key)":\#($0.value)"# }.joined(separator: ",") + "}"
        : figures.map { "\($0.key): \($0.value)" }.joined(separator: separator))
  }

  private static func describe(_ ranges: [Range<Int>]) -> String {
    let total = ranges.reduce(0) { $0 + $1.count }
    guard ranges.count <= 4 else { return "\(total) rows in \(ranges.count) ranges" }
    let spans = ranges.map {
      $0.count == 1 ? "\($0.lowerBound)" : "\($0.lowerBound)-\($0.upperBound - 1)"
    }
    return "\(total == 1 ? "row" : "rows") \(spans.joined(separator: ", "))"
  }
}
