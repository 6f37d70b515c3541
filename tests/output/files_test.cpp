#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "helpers.h"
#include "output/stores.h"
#include "platform/process.h"

namespace hoarfrost::testing {
namespace {

TEST(AtomicFile, CreatesFoldersAndTakesTheLongestName) {
    const TempFolder folder;
    const Path file = folder / "a/b" / std::string(255, 'x');
    write_file(file, "whole");
    EXPECT_EQ(read_file(file), "whole");
    EXPECT_EQ(entry_count(folder / "a/b"), 1);
}

TEST(AtomicFile, AFullDiskKeepsTheOldFileAndLeavesNoTemporary) {
    const TempFolder folder;
    const Path file = folder.write("frame.png", "old");
    const std::string message = message_of<IoError>([&] {
        const FullDisk full(100);
        write_file(file, std::string(1000, 'x'));
    });
    EXPECT_HOLDS(message, file.string());
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(entry_count(folder.path()), 1);
}

TEST(AtomicFile, AFailedRenameOrFolderNamesTheFile) {
    const TempFolder folder;
    folder.write("taken.png/inside", "");
    EXPECT_HOLDS(message_of<IoError>([&] { write_file(folder / "taken.png", "x"); }), "taken.png");
    EXPECT_HOLDS(message_of<IoError>([&] { write_file(folder / "taken.png/inside/f.png", "x"); }), "f.png");
    EXPECT_EQ(entry_count(folder.path()), 1);
}

TEST(AtomicFile, RivalWritersAndASweeperLeaveOneWholeFile) {
    const TempFolder folder;
    const auto writer = [&](char letter) {
        for (int i = 0; i < 40; ++i) {
            write_file(folder / "frame", std::string(100000, letter));
            clear_abandoned_files(folder.path());
            const std::string seen = read_file(folder / "frame");
            EXPECT_EQ(seen, std::string(100000, seen[0]));
        }
    };
    std::thread rival(writer, 'a');
    writer('b');
    rival.join();
    EXPECT_EQ(entry_count(folder.path()), 1);
}

TEST(AtomicFile, SweepingTakesOnlyWhatTheDeadLeft) {
    const TempFolder folder;
    folder.write("notes.tmp", "a user's");
    const pid_t worker = fork();
    if (worker == 0) {
        const PendingFile doomed(folder / "dead.png");
        std::raise(SIGKILL);
    }
    waitpid(worker, nullptr, 0);
    PendingFile live(folder / "live.png");
    ASSERT_EQ(entry_count(folder.path()), 3);
    clear_abandoned_files(folder.path());
    clear_abandoned_files(folder / "absent");
    live.commit();
    EXPECT_EQ(entry_count(folder.path()), 2);
    EXPECT_TRUE(exists(folder / "notes.tmp"));
}

TEST(Process, ArgumentsStayText) {
    const std::string awkward = "-a 'b' \"c\" $HOME `d` ; * %";
    EXPECT_EQ(run_process({"printf", "%s", awkward}, never).output, awkward);
}

TEST(Process, FeedsAndReadsMoreThanABufferHolds) {
    const std::string input(5'000'000, 'x');
    EXPECT_EQ(run_process({"cat"}, never, input).output.size(), input.size());
    EXPECT_EQ(run_process({"true"}, never, input).status, 0);
}

TEST(Process, ReportsFailure) {
    const ProcessResult result = run_process({"cat", "/no/such/file"}, never);
    EXPECT_EQ(result.status, 1);
    EXPECT_HOLDS(result.errors, "/no/such/file");
    EXPECT_HOLDS(message_of<IoError>([] { run_process({"no-such-program"}, never); }), "no-such-program");
    EXPECT_FALSE(find_program("no-such-program"));
    EXPECT_TRUE(find_program("cat"));
}

TEST(Process, StopEndsTheChild) {
    std::atomic<bool> stop{false};
    const Feed set_stop = [&] {
        stop = true;
        return std::string_view();
    };
    EXPECT_THROW(run_process({"sleep", "100000"}, stop, set_stop), Stopped);
}

TEST(Stores, PresetsHoldTheStoresRules) {
    const Deliverable itch = load_store("Itch").deliverables.at(0);
    EXPECT_EQ(itch.format, Format::gif);
    EXPECT_EQ(itch.size, ivec2(630, 500));
    EXPECT_EQ(itch.max_size, 3'000'000);

    const Deliverable steam = load_store("steam").deliverables.at(0);
    EXPECT_EQ(steam.size, ivec2(1170, 500));
    EXPECT_EQ(steam.max_seconds, 12);
    EXPECT_EQ(load_store("github").deliverables.at(0).size, ivec2(0));
    EXPECT_EQ(load_store("gumroad").deliverables.at(0).size, ivec2(1280, 720));
    EXPECT_EQ(load_store("gumroad").deliverables.at(0).max_size, 50'000'000);
    EXPECT_EQ(load_store("fab").deliverables.at(2).max_size, 3'000'000);
    EXPECT_EQ(load_store("unity").deliverables.at(2).path("out/my.crate.mp4"), "out/my.crate-card.png");
    EXPECT_HOLDS(message_of<InputError>([] { load_store("steem"); }), "steam");
}

TEST(Stores, AUsersFileIsReadWithOrWithoutAName) {
    const TempFolder folder;
    for (const std::string lead : {"", "\xef\xbb\xbfshop:\r\n"}) {
        const Store store =
            load_store(folder.write("shop.yaml", lead + "- {Format: WEBM, Max-Size: 2 MB, height: 300}\r\n"));
        EXPECT_EQ(store.name, "shop");
        EXPECT_EQ(store.deliverables.at(0).format, Format::webm);
        EXPECT_EQ(store.deliverables.at(0).max_size, 2'000'000);
    }
}

TEST(Stores, MistakesHaveAPlace) {
    const TempFolder folder;
    const auto error_in = [&](const char* text) {
        return message_of<InputError>([&] { load_store(folder.write("shop.yaml", text)); });
    };
    EXPECT_HOLDS(error_in("- format: gif\n  widht: 5"), "shop.yaml:2:3: error: unknown key 'widht'");
    EXPECT_HOLDS(error_in("- format: gif\n  widht: 5"), "did you mean 'width'?");
    EXPECT_HOLDS(error_in("- {format: gif, width: -5}"), "between 1 and 16384");
    EXPECT_HOLDS(error_in("- {format: gif}\n- {format: gif}"), "suffix");
    EXPECT_HOLDS(error_in("- {width: 5}"), "format");
    EXPECT_HOLDS(error_in(""), "expected a list");
}

}  // namespace
}  // namespace hoarfrost::testing
