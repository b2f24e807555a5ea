import Testing

struct FolderCommandTests {
  @Test func aKeyIsShownOnceSavedWithTheRemoteAndNeverPrinted() throws {
    let lines = try Shell().lines(
      """
      { mkdir plain; espalier import zoo.csv --user ana; espalier tree sync on --user ana; } >/dev/null 2>&1
      { espalier sync plain; espalier folder init .; espalier folder init box --encrypt --json 2>/dev/null >key
      espalier folder init box --encrypt; espalier sync box; espalier sync box --key-file "$(cat key)"
      ESPALIER_KEY=$(cat key) espalier sync plain/../box --user ana --json
      espalier remote add box --key-file key --db phone.db | cut -f1,3; espalier tree join --all --db phone.db | cut -c-14
            touch box/notes.txt; espalier sync --db phone.db >/dev/null; stat -c %a box; chmod 755 box
      espalier tree join box --key-file key --user ana --db pad.db >/dev/null 2>&1; stat -c %a pad.db; grep -c espk_ phone.db
      mv box away; espalier sync --db phone.db; espalier tree list --db phone.db; ls -d box; } 2>&1; true
      """)
    #expect(lines[0].contains("`espalier folder init PATH`"))
    #expect(lines[1].contains("has other files"))
    #expect(lines[2].contains("is a sync folder already"))
    #expect(lines[3].contains("is encrypted; name the file with its key"))
    #expect(!lines[4].contains("espk_"))
    #expect(lines[5].contains(#""uploaded":"#))
    #expect(lines[6...7] == ["origin\tana", "main is synced"])
    #expect(lines[8].contains(#""notes.txt" is not one of Espalier's"#))
    #expect(lines[9...11] == ["700", "600", "0"])
    #expect(lines[12].contains("is no sync folder"))
    #expect(lines[13] == "main")
    #expect(lines[14].contains("No such file"))
  }
}
