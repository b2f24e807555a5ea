// usage: FaultRig SCENARIO [kill STEP | full STEP | kill return]
// Runs a scenario in the current folder. It prints the number of steps, or the error's code.
//        FaultRig logReset CHECKPOINT
// Races that kind of checkpoint, and prints whether the store is whole.
import Espalier
import Foundation
import TestSupport

let words = CommandLine.arguments
if words[1] == "logReset" {
  print(try LogResetRace.run(checkpoint: words[2]) ? "whole" : "lost")
  exit(0)
}
guard let scenario = FaultScenario(rawValue: words[1]) else { fatalError("no such scenario") }
if words.count == 4, let fault = FaultyDisk.Fault(rawValue: words[2]), let step = Int(words[3]) {
  FaultyDisk.plan = (fault, step)
}
FaultyDisk.install()

do {
  // Closing a store syncs it, which would hide a call that returns too early.
  withExtendedLifetime(try await scenario.run(in: ".")) {
    if words.last == "return" { raise(SIGKILL) }
  }
  print(FaultyDisk.steps)
} catch let error as EspalierError {
  print(error.code)
  exit(1)
}
