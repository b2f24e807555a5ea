import EspalierBase
import Testing

@testable import EspalierFormats

struct InternerTests {
  /// Scopes take turns, so their tables grow both in place and by moving.
  @Test(arguments: [1, 2, 37]) func eachTextKeepsItsNumberInItsScope(scopes: Int) throws {
    let interner = Interner()
    var numbers: [String: Int] = [:]
    for turn in 0..<6_000 {
      let text = String(turn * turn % 1_009)
      let scope = turn / 5 % scopes * 3 - 1
      let expected = numbers["\(scope) \(text)"]
      #expect(text.withBytes { interner.number(of: $0, scope: scope) } == expected)
      let (number, isNew) = try text.withBytes { try interner.add($0, scope: scope) }
      #expect(number == expected ?? numbers.count)
      #expect(isNew == (expected == nil))
      #expect(interner[number].text == text)
      #expect(interner.scope(of: number) == scope)
      numbers["\(scope) \(text)"] = number
    }
  }
}
