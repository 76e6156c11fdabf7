import { Role } from "busbar/v1/protocol_pb";

document.body.append(`Busbar: ${Role[Role.SPECTATOR]}`);
