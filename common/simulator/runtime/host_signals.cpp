// The calls by which a .cu file wakes another thread of the host. simcc/names.py sends them here.
#include <pthread.h>
#include <semaphore.h>

#include <condition_variable>

#include "streams.h"

extern "C" {

void simulator_notify_one(std::condition_variable* condition) {
  simulator::host_has_signalled = true;
  condition->notify_one();
}
void simulator_notify_all(std::condition_variable* condition) {
  simulator::host_has_signalled = true;
  condition->notify_all();
}
int simulator_cond_signal(pthread_cond_t* condition) {
  simulator::host_has_signalled = true;
  return pthread_cond_signal(condition);
}
int simulator_cond_broadcast(pthread_cond_t* condition) {
  simulator::host_has_signalled = true;
  return pthread_cond_broadcast(condition);
}
int simulator_sem_post(sem_t* semaphore) {
  simulator::host_has_signalled = true;
  return sem_post(semaphore);
}
}
