/* A mod in C: each kill pays a bounty, and every third hires a recruit where the killer stands.
 *
 *   clang --target=wasm32 -O2 -ffreestanding -nostdlib -Wl,--no-entry bounty.c -o bounty.wasm
 */

#include "host.h"

enum { ON_DEATH = 1 };
enum { BOUNTY = 10, KILLS_FOR_A_RECRUIT = 3, MAX_PLAYERS = 16 };

/* The module's memory is saved and rolled back with the match, so a global is all that it takes. */
static int64_t kills[MAX_PLAYERS + 1];

HOST_EXPORT("ss_start") void ss_start(void) {
    begin("watch");
    put_whole(ON_DEATH);
    put_text("dies");
    put_nothing();
    put_record(1);
    put_key("place");
    put_text("bounty.c: on death");
    ask();
}

HOST_EXPORT("ss_callback") void ss_callback(int32_t callback, uint32_t size) {
    const uint8_t* death = receive(size);
    const int64_t killer = whole_of(member_of(death, "killer"));
    const int64_t player = whole_of(member_of(death, "killerOwner"));
    if (callback != ON_DEATH || player == 0) return;

    begin("setVariable");
    put_text("gold");
    put_whole(++kills[player] * BOUNTY);
    put_whole(player);
    ask();

    begin("member");
    put_whole(killer);
    put_text("alive");
    if (*ask() != YES || kills[player] % KILLS_FOR_A_RECRUIT != 0) return;

    begin("spawn");
    put_whole(1);
    put_text("recruit");
    put_whole(player);
    put_whole(killer);
    ask();
}
