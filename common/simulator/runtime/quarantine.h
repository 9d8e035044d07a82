// Keeps what the host has lately freed from the C library. Nothing else can then lie there, and so
// a copy to or from it is known to be a fault.
#pragma once

namespace simulator {

using GiveBack = void (*)(void*);

// In place of giving it back. That is done once newer memory needs the room.
void put_in_quarantine(void* memory, GiveBack give_back);

// For what is freed a second time. True if it was there, and is now the caller's to give back.
bool take_from_quarantine(const void* memory);

bool is_in_quarantine(const void* address);

}  // namespace simulator
