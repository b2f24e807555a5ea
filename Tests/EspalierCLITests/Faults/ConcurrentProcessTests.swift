import TestSupport
import Testing

struct ConcurrentProcessTests {
  @Test func processesThatOpenAReleasedStoreAtOnceUpgradeItOnce() throws {
    let outcome = try Shell().run(
      """
      set -e
      for round in $(seq 5); do
        rm -f espalier.db; cat '\(Sandbox.projectRoot.path)/Tests/Fixtures/format-1/store.sqlite' >espalier.db
        processes=()
        for number in 1 2 3; do
          espalier add Added --id new$number --top >/dev/null & processes+=($!)
          espalier show >/dev/null & processes+=($!)
        done
        for process in "${processes[@]}"; do wait $process; done
        echo $(espalier get new1 new2 new3 | wc -l) $(espalier check) $(sqlite3 espalier.db 'PRAGMA user_version')
      done
      """)
    #expect(
      outcome.errors.split(separator: "\n").map { $0.hasPrefix("espalier: upgraded") }
        == Array(repeating: true, count: 5), "\(outcome)")
    #expect(outcome.output == String(repeating: "3 ok 3\n", count: 5), "\(outcome)")
  }

  @Test func eightWritersLoseNothingAndEachBackupIsWhole() throws {
    let outcome = try Shell().run(
      """
      set -e
      espalier import zoo.csv >/dev/null 2>&1
      espalier init --db peer.db >/dev/null
      writer() {
        for turn in $(seq 6); do
          printf 'id,parent,name\\n%s,,Pair\\n%s.a,%s,Half\\n' $1-$turn{,,} | espalier import - --under 2 2>&1
          espalier add Added --id $1+$turn --under 11
          espalier select $1+$turn
          espalier toggle 1
          espalier sync peer.db
        done >/dev/null
      }
      for number in $(seq 8); do writer w$number & writers+=($!); done
      until [ "$(espalier descendants 2 --count)" -gt 1 ]; do sleep 0.01; done
      for number in $(seq 5); do espalier backup copy$number.db >/dev/null; done
      for process in "${writers[@]}"; do wait $process; done
      for number in $(seq 5); do
        espalier check --db copy$number.db >/dev/null
        [ $(($(espalier descendants 2 --count --db copy$number.db) % 2)) = 1 ]
      done
      espalier descendants 2 --count
      espalier selected --count
      espalier count
      espalier changes --db peer.db | grep -c selected
      espalier check
      """)
    #expect(outcome.status == 0, "\(outcome)")
    #expect(outcome.errors.isEmpty, "\(outcome)")
    // An even number of toggles leaves the branch closed, and each tick is two marks.
    #expect(outcome.output == "97\n48\n2\n96\nok\n")
  }
}
