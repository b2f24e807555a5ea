/// A command, declared once for parsing, help and completions.
package struct Command: Sendable {
  package struct Operands: Sendable {
    /// How they read in a usage line.
    let usage: String
    let count: ClosedRange<Int>
    let candidates: Candidates

    package init(usage: String, count: ClosedRange<Int>, offering candidates: Candidates = .nothing)
    {
      self.usage = usage
      self.count = count
      self.candidates = candidates
    }

    package static let none: Operands = Operands(usage: "", count: 0...0)
    package static let node: Operands = Operands(usage: "NODE", count: 1...1)
    package static let someNodes: Operands = Operands(usage: "NODE...", count: 1...Int.max)
    /// Any number of nodes, for commands where an option may stand in for them.
    package static let nodes: Operands = Operands(usage: "NODE...", count: 0...Int.max)
  }

  package let name: String
  package let summary: String
  let details: String
  let operands: Operands
  let options: [Option]
  package let example: String
  package let run: @Sendable (Invocation) throws -> Void

  package init(
    name: String, summary: String, details: String = "", operands: Operands = .none,
    options: [Option] = [], example: String, run: @escaping @Sendable (Invocation) throws -> Void
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.operands = operands
    self.options = options
    self.example = example
    self.run = run
  }
}
