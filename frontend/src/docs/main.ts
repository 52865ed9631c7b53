import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";

// The validator badge would send the document's address to a third party.
SwaggerUI({ dom_id: "#docs", url: "/schema/openapi.json", validatorUrl: null, deepLinking: true });
