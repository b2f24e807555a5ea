import Espalier

extension DataObject {
  /// Encodes as data the members of a record that play no other part. If that is just an object called
  /// `data`, as in an export, it is the data itself.
  mutating func encode(_ members: [Value]) throws -> Bytes {
    removeAll()
    if members.count == 1, members[0].kind == .object, members[0].keyText.equals("data") {
      if members[0].count > 0 { try members[0].write(to: &json) }
      return json.bytes
    }
    for member in members {
      guard member.isState else {
        begin(member.keyText)
        try member.write(to: &json)
        continue
      }
      var rest = DataObject()
      for item in member.items where item.stateTrait == nil {
        rest.begin(item.keyText)
        try item.write(to: &rest.json)
      }
      guard rest.json.count > 0 else { continue }
      begin(member.keyText)
      json.append(rest.finish())
    }
    return finish()
  }
}
