// usage: style FILE...
// Prints each place that packs several assignments or facts into one, and fails if there is any.
import Foundation
import SwiftOperators
import SwiftParser
import SwiftSyntax

/// Finds the packed statements of one file.
final class PackingFinder: SyntaxVisitor {
  private(set) var findings: [(position: AbsolutePosition, advice: String)] = []

  override func visit(_ node: InfixOperatorExprSyntax) -> SyntaxVisitorContinueKind {
    if node.operator.is(AssignmentExprSyntax.self), isTuple(node.leftOperand) {
      report(node, "assign one value on a line")
    }
    return .visitChildren
  }

  /// Reports `let (a, b) = (1, 2)`. To take apart what a call returns is still one assignment.
  override func visit(_ node: PatternBindingSyntax) -> SyntaxVisitorContinueKind {
    if node.pattern.is(TuplePatternSyntax.self), let value = node.initializer?.value, isTuple(value)
    {
      report(node, "declare one value on a line")
    }
    return .visitChildren
  }

  override func visit(_ node: MacroExpansionExprSyntax) -> SyntaxVisitorContinueKind {
    guard ["expect", "require"].contains(node.macroName.text),
      let condition = node.arguments.first?.expression,
      let operation = withoutEffects(condition).as(InfixOperatorExprSyntax.self)
    else { return .visitChildren }
    if operation.operator.trimmedDescription == "&&" || isTuple(operation.leftOperand) {
      report(node, "expect one fact at a time")
    }
    return .visitChildren
  }

  private func report(_ node: some SyntaxProtocol, _ advice: String) {
    findings.append((node.positionAfterSkippingLeadingTrivia, advice))
  }

  private func isTuple(_ expression: ExprSyntax) -> Bool {
    withoutEffects(expression).as(TupleExprSyntax.self)?.elements.count ?? 0 > 1
  }

  /// Strips `try` and `await` from the start of an expression.
  private func withoutEffects(_ expression: ExprSyntax) -> ExprSyntax {
    let inner =
      expression.as(TryExprSyntax.self)?.expression
      ?? expression.as(AwaitExprSyntax.self)?.expression
    return inner.map(withoutEffects) ?? expression
  }
}

var isClean: Bool = true
for path in CommandLine.arguments.dropFirst() {
  let parsed = Parser.parse(source: try String(contentsOfFile: path, encoding: .utf8))
  // Syntax errors are the compiler's to report.
  let file = OperatorTable.standardOperators.foldAll(parsed) { _ in }
  let finder = PackingFinder(viewMode: .sourceAccurate)
  finder.walk(file)
  for (position, advice) in finder.findings {
    let line = SourceLocationConverter(fileName: path, tree: file).location(for: position).line
    print("\(path):\(line): \(advice)")
    isClean = false
  }
}
exit(isClean ? 0 : 1)
