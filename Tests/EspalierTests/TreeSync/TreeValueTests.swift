import EspalierBase
import EspalierReplication
import TestSupport
import Testing

struct TreeValueTests {
  /// The examples of FIPS 180.
  @Test(arguments: [
    ("", 1, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
    ("abc", 1, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
    (
      "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1,
      "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    ),
    ("a", 1_000_000, "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"),
  ])
  func theHashMatchesThePublishedVectors(text: String, count: Int, hash: String) {
    #expect(SHA256.hex(of: String(repeating: text, count: count)) == hash)
  }

  /// The lengths at which the padding changes.
  @Test(arguments: [
    (55, "9f4390f8d30c2dd9"), (56, "b35439a4ac6f0948"), (63, "7d3e74a05d7db15b"),
    (64, "ffe054fe7ae0cb6d"), (65, "635361c48bb9eab1"), (119, "31eba51c313a5c08"),
    (120, "2f3d335432c70b58"),
  ])
  func theHashPadsEachLength(count: Int, start: String) {
    #expect(SHA256.hex(of: String(repeating: "a", count: count)).hasPrefix(start))
  }

  @Test(arguments: [true, false]) func newKeysLieBetweenTheirNeighbours(hasOwnTags: Bool) throws {
    var random = SeededRandom(seed: 1)
    var keys = [OrderKey([4]), OrderKey([5])]
    for _ in 0..<500 {
      let index = random.below(keys.count + 1)
      func neighbour(_ index: Int) -> OrderKey.Neighbour? {
        keys.indices.contains(index)
          ? OrderKey.Neighbour(
            key: keys[index], hasOwnTag: hasOwnTags && keys[index].parts.count > 1) : nil
      }
      keys.insert(
        contentsOf: try #require(
          OrderKey.keys(
            count: 1 + random.below(3), after: neighbour(index - 1), before: neighbour(index))),
        at: index)
    }
    #expect(zip(keys, keys.dropFirst()).allSatisfy { $0 < $1 })
    #expect(keys.allSatisfy { $0.isValid })
  }

  @Test func noKeyFitsBetweenEqualOnes() {
    let same = OrderKey.Neighbour(key: OrderKey([1]), hasOwnTag: false)
    #expect(OrderKey.keys(count: 1, after: same, before: same) == nil)
  }

  @Test(arguments: [
    ("1", true), ("-0.5e+3", true), (#""a \" \u00e9""#, true), (#"[{"a":null},[],true]"#, true),
    ("", false), ("01", false),
    ("1 ", false), ("[1,]", false), (#"{"a"}"#, false), (#""\x""#, false), ("\"\n\"", false),
    ("-", false), ("1.", false), ("1e+", false), (".5", false), (#""a\"#, false), ("nul", false),
    ("1,2", false),
    (String(repeating: "[", count: 100_000), false),
  ])
  func aDataValueIsCompactJSON(text: String, isValue: Bool) {
    #expect(text.withBytes { CompactJSON($0).isValue } == isValue)
  }
}
