#include "process/image.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace asc_sim {
namespace {

const char* map_executable() {
    int descriptor = open("/proc/self/exe", O_RDONLY);
    void* file = mmap(nullptr, lseek(descriptor, 0, SEEK_END), PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return file == MAP_FAILED ? nullptr : static_cast<const char*>(file);
}

}  // namespace

Image::Image() {
    auto measure = [](dl_phdr_info* program, size_t, void* self) {
        Image& image = *static_cast<Image*>(self);
        image.start_ = program->dlpi_addr;
        for (int i = 0; i < program->dlpi_phnum; ++i) {
            const auto& segment = program->dlpi_phdr[i];
            uintptr_t end = segment.p_vaddr + segment.p_memsz;
            if (segment.p_type == PT_LOAD) {
                image.size_ = std::max(image.size_, end);
            }
            if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))) {
                image.writable_start_ = std::max(image.writable_start_, image.start_ + end);
            }
        }
        return 1;  // the executable comes first
    };
    dl_iterate_phdr(measure, this);
}

Variable Image::variable_at(uintptr_t address) {
    Variable nameless{address, 1, ""};
    if (!file_ && !(file_ = map_executable())) {
        return nameless;
    }
    auto header = reinterpret_cast<const Elf64_Ehdr*>(file_);
    auto sections = reinterpret_cast<const Elf64_Shdr*>(file_ + header->e_shoff);
    auto table = std::find_if(sections, sections + header->e_shnum,
                              [](const Elf64_Shdr& section) { return section.sh_type == SHT_SYMTAB; });
    if (table == sections + header->e_shnum) {
        return nameless;
    }
    auto symbols = reinterpret_cast<const Elf64_Sym*>(file_ + table->sh_offset);
    const char* names = file_ + sections[table->sh_link].sh_offset;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; ++i) {
        const Elf64_Sym& symbol = symbols[i];
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && address - start_ - symbol.st_value < symbol.st_size) {
            return {start_ + symbol.st_value, symbol.st_size, names + symbol.st_name};
        }
    }
    return nameless;
}

}  // namespace asc_sim
