/// The members of a node's data, as "key: value" for people.
func dataFields(of json: String) -> [String] {
  var fields = [String.UnicodeScalarView()]
  var depth = 0
  var isInString = false
  var isEscaped = false
  // The data is one compact object. Its own strings lose their quotes, and what is nested stays JSON.
  for scalar in json.unicodeScalars.dropFirst().dropLast().prefix(20_000) {
    var shown = String(scalar)
    if isEscaped {
      isEscaped = false
      if depth > 0 || (scalar != "\"" && scalar != "\\") { shown = "\\" + shown }
    } else if scalar == "\\" {
      isEscaped = true
      shown = ""
    } else if scalar == "\"" {
      isInString.toggle()
      if depth == 0 { shown = "" }
    } else if !isInString {
      depth += scalar == "{" || scalar == "[" ? 1 : scalar == "}" || scalar == "]" ? -1 : 0
      if depth == 0, scalar == ":" { shown = ": " }
      if depth == 0, scalar == "," {
        fields.append(String.UnicodeScalarView())
        continue
      }
    }
    fields[fields.count - 1] += shown.unicodeScalars
  }
  return fields.map(String.init)
}
