#include "network.h"

static void keep_line(void *context, ThrongLogKind kind, const char *line) {
    Network *network = context;
    text_printf(kind == THRONG_LOG_SCRIPT ? &network->output : &network->warnings, "%s|", line);
}

static bool exchange(Network *network, BuzzVm *vm, int robot, const BuzzTurn *turn) {
    uint32_t now = network->step % 2, before = 1 - now;
    Receiver *receive = network->receive ? network->receive : buzz_receive;
    for (uint32_t i = 0; i < turn->neighbor_count; i++) {
        int32_t sender = turn->neighbors[i].id;
        if (!receive(vm, sender, network->packets[before][sender].bytes, network->lengths[before][sender]))
            return false;
    }
    Text *packet = &network->packets[now][robot];
    packet->memory = network->options.memory;
    text_truncate(packet, 0);
    if (!buzz_run_function(vm, buzz_global(network->program, "step")) || !buzz_send(vm, packet)) return false;
    network->lengths[now][robot] = packet->length;
    return buzz_index_packet(network->program, packet, 0) || buzz_fail_no_memory(vm) != BUZZ_FAILED;
}

static bool take_turn(Network *network, int robot) {
    BuzzNeighbor neighbors[2];
    BuzzTurn turn = {.log = {keep_line, network},
                     .files = &(const FileAccess){"no such folder"},
                     .step = network->step,
                     .neighbors = neighbors,
                     .packet_bytes = network->capacity,
                     .traffic = &network->traffic};
    for (int other = robot - 1; other <= robot + 1 && network->step; other += 2)
        if (other >= 0 && other < network->count && !network->is_cut_off[other] && !network->is_cut_off[robot])
            neighbors[turn.neighbor_count++] = (BuzzNeighbor){other, 100, other < robot ? 3 : 0, 0};
    BuzzVm *vm = network->vms[(network->step + (uint32_t)robot) % 2];
    buzz_enter(vm, network->robots[robot], &turn);
    bool ok = network->step ? exchange(network, vm, robot, &turn)
                            : buzz_run_top_level(vm) && buzz_run_function(vm, buzz_global(network->program, "init"));
    if (!ok) network->error = *buzz_error(vm);
    bool has_left = buzz_leave(vm);
    if (ok && !has_left) network->error = *buzz_error(vm);
    return ok && has_left;
}

bool network_start(Network *network) {
    if (!network->count) network->count = 1;
    if (!network->options.path) network->options.path = "test.bzz";
    network->options.log = (Log){keep_line, network};
    if (!(network->program = buzz_compile(&network->options, &network->error))) return false;
    for (int i = 0; i < 2; i++)
        if (!(network->vms[i] = buzz_vm_create(network->program))) return fail_no_memory(&network->error);
    for (int i = 0; i < network->count; i++) {
        network->robots[i] = buzz_robot_create(network->program, i, (uint64_t)i);
        if (!network->robots[i]) return fail_no_memory(&network->error);
        if (!take_turn(network, i)) return false;
    }
    return true;
}

bool network_run(Network *network, int steps) {
    for (; steps > 0; steps--) {
        network->step++;
        for (int i = 0; i < network->count; i++)
            if (!take_turn(network, i)) return false;
    }
    return true;
}

static bool reload_robot(Network *network, int id, ByteReader *in) {
    if (!(network->robots[id] = buzz_robot_create(network->program, id, (uint64_t)id))) return false;
    BuzzTurn turn = {.step = network->step};
    buzz_enter(network->vms[0], network->robots[id], &turn);
    bool loaded = buzz_load_robot(network->vms[0], in);
    return buzz_leave(network->vms[0]) && loaded && !in->failed;
}

void network_save(const Network *network, Text *out) {
    buzz_save_shared(network->program, out);
    for (int i = 0; i < network->count; i++) buzz_save_robot(network->program, network->robots[i], network->step, out);
}

bool network_load(Network *network, const Text *saved) {
    for (int i = 0; i < network->count; i++) {
        buzz_robot_destroy(network->program, network->robots[i]);
        network->robots[i] = NULL;
    }
    ByteReader in = byte_reader(saved->bytes, saved->length);
    bool ok = buzz_load_shared(network->program, &in, &network->error);
    for (int i = 0; ok && i < network->count; i++) ok = reload_robot(network, i, &in);
    return ok;
}

void network_free(Network *network) {
    for (int i = 0; i < MOST_ROBOTS; i++) {
        buzz_robot_destroy(network->program, network->robots[i]);
        text_free(&network->packets[0][i]);
        text_free(&network->packets[1][i]);
    }
    for (int i = 0; i < 2; i++) buzz_vm_destroy(network->vms[i]);
    buzz_program_destroy(network->program);
    text_free(&network->output);
    text_free(&network->warnings);
}
